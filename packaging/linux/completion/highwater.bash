# shellcheck shell=bash
# Completion of highwater for bash.

_highwater() {
    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} command='' words='' files=''
    if ((COMP_CWORD > 1)); then command=${COMP_WORDS[1]}; fi
    # Bash makes three words of --flag=value.
    if [[ $word == = ]]; then
        word=''
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    case $previous in
    --page) words='overview flows changefeeds replications slots connectors snapshots brokers findings' ;;
    --theme) words='dark light' ;;
    --format) words='markdown html json' ;;
    --workspace) files='*.json' ;;
    --output) files='*.highwater' ;;
    --screenshot) files='*.png' ;;
    --ca-file | --source-file | --target-file) files='*' ;;
    --for | --after | --at | --size | --screen | --source | --target | --db | --target-db | --repl-id | --since-seq) ;;
    *)
        case $command in
        check) words='--workspace --demo --for --json' ;;
        record) words='--workspace --demo --output --for' ;;
        report) words='--at --format' files='*.highwater' ;;
        timeline) words='--json' files='*' ;;
        diff) words='--source --target --db --target-db --repl-id --ca-file --source-file --target-file --since-seq --json' ;;
        *)
            words='--workspace --demo --wall --screen --page --theme --at --screenshot --size --after --version'
            files='*.highwater'
            if ((COMP_CWORD == 1)); then words+=' check record report diff timeline'; fi
            ;;
        esac
        words+=' --verbose --help'
        ;;
    esac

    mapfile -t COMPREPLY < <(
        compgen -W "$words" -- "$word"
        if [[ $files ]]; then compgen -o plusdirs -f -X "!$files" -- "$word"; fi
    )
}

complete -o filenames -F _highwater highwater
