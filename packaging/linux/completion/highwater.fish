# Completion of highwater for fish.

set -l window 'not __fish_seen_subcommand_from check record report diff timeline'
set -l after __fish_seen_subcommand_from

complete -c highwater -f
complete -c highwater -s h -l help -d 'List the commands'
complete -c highwater -l verbose -d 'Log each request, finding and delivery'
complete -c highwater -n __fish_is_first_arg -l version -d 'Print the version'
complete -c highwater -n __fish_is_first_arg -a check -d 'Poll each source and print the state'
complete -c highwater -n __fish_is_first_arg -a record -d 'Store history and send alerts'
complete -c highwater -n __fish_is_first_arg -a report -d 'Print what an incident file holds'
complete -c highwater -n __fish_is_first_arg -a diff -d 'Say where a CouchDB replication would resume'
complete -c highwater -n __fish_is_first_arg -a timeline -d 'Group saved Debezium notifications'

complete -c highwater -n "$window; or $after report" -ka '(__fish_complete_suffix .highwater)'
complete -c highwater -n "$window; or $after report" -l at -x -d 'The time to show'
complete -c highwater -n "$window; or $after check record" -l workspace -rF -d 'Watch this workspace'
complete -c highwater -n "$window; or $after check record" -l demo -d 'Watch simulated servers'

complete -c highwater -n $window -l wall -d 'Show the wall'
complete -c highwater -n $window -l screen -x -d 'The screen for the wall'
complete -c highwater -n $window -l page -xa 'overview flows changefeeds replications slots connectors snapshots brokers findings' -d 'The page to start on'
complete -c highwater -n $window -l theme -xa 'dark light' -d 'The colours'
complete -c highwater -n $window -l screenshot -rF -d 'Save a picture and exit'
complete -c highwater -n $window -l size -x -d 'The size of the picture'
complete -c highwater -n $window -l after -x -d 'Wait this long for the picture'

complete -c highwater -n "$after check record" -l for -x -d 'Run for this long'
complete -c highwater -n "$after check diff timeline" -l json -d 'Print JSON'
complete -c highwater -n "$after record" -l output -rF -d 'Where to record'
complete -c highwater -n "$after report" -l format -xa 'markdown html json' -d 'The form of the report'
complete -c highwater -n "$after timeline" -F

complete -c highwater -n "$after diff" -l source -x -d 'The source server'
complete -c highwater -n "$after diff" -l target -x -d 'The target server'
complete -c highwater -n "$after diff" -l db -x -d 'The database'
complete -c highwater -n "$after diff" -l target-db -x -d 'Its name on the target'
complete -c highwater -n "$after diff" -l repl-id -x -d 'The id of the replication'
complete -c highwater -n "$after diff" -l ca-file -rF -d 'More authorities to trust'
complete -c highwater -n "$after diff" -l source-file -rF -d 'The saved source checkpoint'
complete -c highwater -n "$after diff" -l target-file -rF -d 'The saved target checkpoint'
complete -c highwater -n "$after diff" -l since-seq -x -d 'The since_seq of the replication'
