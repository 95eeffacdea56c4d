#compdef highwater

local -a watched=(
  '(--demo)--workspace=[watch this workspace]:workspace:_files -g "*.json"'
  '(--workspace)--demo[watch simulated servers]'
)
local -a always=('(- *)--help[list the commands]' '--verbose[log each request, finding and delivery]')
local -a hub=('--hub=[attach to this hub]:URL: ' '--ca-file=[more authorities to trust]:file:_files')
local -a about=('--source=[the name of the source]:name: ' '--pipeline=[the pipeline]:id: ' '--rule=[the rule]:rule: ' '--comment=[why]:text: ')
local listen='--listen=[where the hub listens]:host and port: '
local users='--users=[the file of users]:file:_files'
local json='--json[print JSON]'
local duration='--for=[run for this long]:duration, like 30s or 5m: '
local at='--at=[the time to show]:RFC 3339 time: '
local incident='_files -g "*.highwater"'

local verb
if (( CURRENT > 2 )) && [[ $words[2] == (check|doctor|record|report|diff|timeline|serve|token|export|ack|silence|note) ]]; then
  verb=$words[2]
  shift words
  (( CURRENT-- ))
fi

case $verb in
  check) _arguments $always $watched $hub $duration $json ;;
  serve)
    _arguments $always $watched $duration $listen $users "--output=[where to record]:incident file:$incident" \
      '--cert-file=[the certificate for TLS]:file:_files' \
      '--key-file=[its key]:file:_files' \
      '--behind-tls-proxy[a proxy provides TLS]'
    ;;
  token) _arguments $always $users '--role=[what the token may do]:role:(viewer operator)' '--revoke[revoke the token]' ':name: ' ;;
  doctor) _arguments $always $watched[1] '--save=[write the replies here]:file:_files' ;;
  export) _arguments $always $watched[1] $listen '--output=[where to write]:folder:_files -/' ;;
  ack) _arguments $always $hub $about ;;
  silence) _arguments $always $hub $about $duration '--from=[when it begins]:RFC 3339 time: ' ;;
  note) _arguments $always $hub ':text: ' ;;
  record) _arguments $always $watched $duration "--output=[where to record]:incident file:$incident" ;;
  report) _arguments $always $at '--format=[the form of the report]:format:(markdown html json)' ":incident file:$incident" ;;
  timeline) _arguments $always $json ':notifications or log:_files' ;;
  diff)
    _arguments $always $json \
      '--source=[the source server]:URL: ' \
      '--target=[the target server]:URL: ' \
      '--db=[the database]:name: ' \
      '--target-db=[its name on the target]:name: ' \
      '--repl-id=[the id of the replication]:id: ' \
      '--ca-file=[more authorities to trust]:file:_files' \
      '--source-file=[the saved source checkpoint]:file:_files' \
      '--target-file=[the saved target checkpoint]:file:_files' \
      '--since-seq=[the since_seq of the replication]:sequence: '
    ;;
  *)
    local state
    _arguments $always $watched $hub $at \
      '(- *)--version[print the version]' \
      '--wall[show the wall]' \
      '--screen=[the screen for the wall]:name or number: ' \
      '--page=[the page to start on]:page:(overview flows changefeeds replications slots connectors snapshots brokers findings)' \
      '--theme=[the colours]:theme:(dark light)' \
      '--screenshot=[save a picture and exit]:picture:_files -g "*.png"' \
      '--size=[the size of the picture]:WxH: ' \
      '--after=[wait this long for the picture]:duration: ' \
      '::command or incident file:->first'
    if [[ $state == first ]]; then
      local -a verbs
      (( CURRENT == 2 )) && verbs=(check doctor record report diff timeline serve token export ack silence note)
      _alternative "commands:command:($verbs)" "files:incident file:$incident"
    fi
    ;;
esac
