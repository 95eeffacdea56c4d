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
    --role) words='viewer operator' ;;
    --workspace | --save) files='*.json' ;;
    --output) files='*.highwater' ;;
    --screenshot) files='*.png' ;;
    --ca-file | --source-file | --target-file | --users | --cert-file | --key-file) files='*' ;;
    --for | --after | --at | --size | --screen | --source | --target | --db | --target-db | --repl-id | --since-seq) ;;
    --hub | --listen | --pipeline | --rule | --from | --comment) ;;
    *)
        case $command in
        check) words='--workspace --demo --hub --ca-file --for --json' ;;
        serve) words='--workspace --demo --output --for --listen --users --cert-file --key-file --behind-tls-proxy' ;;
        token) words='--role --revoke --users' ;;
        doctor) words='--workspace --save' ;;
        export) words='--workspace --output --listen' ;;
        ack) words='--hub --ca-file --source --pipeline --rule --comment' ;;
        silence) words='--hub --ca-file --source --pipeline --rule --from --for --comment' ;;
        note) words='--hub --ca-file' ;;
        record) words='--workspace --demo --output --for' ;;
        report) words='--at --format' files='*.highwater' ;;
        timeline) words='--json' files='*' ;;
        diff) words='--source --target --db --target-db --repl-id --ca-file --source-file --target-file --since-seq --json' ;;
        *)
            words='--workspace --demo --hub --ca-file --wall --screen --page --theme --at --screenshot --size --after --version'
            files='*.highwater'
            if ((COMP_CWORD == 1)); then words+=' check doctor record report diff timeline serve token export ack silence note'; fi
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
