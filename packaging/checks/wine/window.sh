# shellcheck shell=bash disable=SC2154
# The steps that use the installed program's window, with the keyboard.

# window_with OPTION PATTERN prints the id of that window once it shows.
# A search fails if any window closes meanwhile, as Wine's own do, so it is repeated.
window_with() {
    local found began=$SECONDS
    until found=$(xdotool search --onlyvisible "$@" 2>/dev/null); do
        ((SECONDS - began < 300)) || fail "no window \"$2\" opened"
        sleep 0.5
    done
    sed -n 1p <<<"$found"
}

window_named() {
    window_with --name "$1"
}

# open_window ARGUMENT... sets $program and $window.
open_window() {
    wine "$installed/bin/highwater.exe" "$@" >"$out/window.log" 2>&1 &
    program=$!
    window=$(window_named Highwater)
    # With no desktop to dock in, Wine's own tray lies over the menu bar.
    xdotool windowunmap "$(window_with --class explorer.exe)"
}

# press WINDOW KEY...
press() {
    xdotool windowfocus --sync "$1" sleep 0.3 key "${@:2}"
}

# A window that has not painted has few colours.
painted() {
    xwd -silent -id "$1" | xwdtopnm | pnmdepth 255 >"$scratch/window.ppm"
    (($(ppmhist -noheader "$scratch/window.ppm" | wc -l) > 200))
}

# picture NAME WINDOW
picture() {
    # Charts come a moment after their page.
    sleep 2
    eventually "$1 to paint" painted "$2"
    pnmtopng "$scratch/window.ppm" >"$out/$1.png"
}

close_window() {
    press "$window" ctrl+q
    eventually "Ctrl+Q to end the program" ended "$program"
    wait "$program" || fail "the window exited $?: $(cat "$out/window.log")"
    # Qt says these of Wine 8, which lacks the calls for a screen's scale and name.
    if grep -vE 'PerMonitorVersion2|EnableNonClientDpiScaling|monitor interface' "$out/window.log"; then
        fail "the window complained as above"
    fi
}

# Every page that --page knows, in the order of their shortcuts.
picture_pages() {
    local pages page number=0
    pages=$(highwater --demo --page '?' --screenshot unused.png 2>&1 | tr -d ',\r' | sed -n 's/ and / /; s/.*the pages are //p') || true
    [[ $pages ]] || fail "the program does not list its pages"
    for page in $pages; do
        press "$window" "ctrl+$((++number))"
        picture "$1-$page" "$window"
    done
}

step_pages() {
    local wall
    start_lab
    open_window --workspace "$(windows_path "$documents/lab.json")"
    # Long enough for the charts to have a line.
    sleep 15
    picture_pages lab
    close_window

    open_window --demo
    sleep 15
    picture_pages demo
    press "$window" F11
    wall=$(window_named 'Highwater wall')
    picture demo-wall "$wall"
    press "$wall" Escape
    close_window
}

# A password that is typed into the dialog must reach a later `check` through the credential store alone.
step_password() {
    local dialog password
    start_lab
    password=$(<"$documents/password")
    mkdir -p "$profile"
    jq '.sources |= [.[1] | del(.password_file)]' "$documents/lab.json" >"$profile/workspace.json"
    check_into no-password
    holds no-password.json "a missing password" '.sources[0].error | contains("holds no password")'

    open_window
    picture no-password "$window"
    press "$window" ctrl+e
    dialog=$(window_named 'Edit source')
    press "$dialog" Tab Tab Tab
    xdotool type "$password"
    picture password-dialog "$dialog"
    press "$dialog" Return
    eventually "the password to be stored" password_is_stored
    close_window

    if grep -rqF "$password" "$profile"; then fail "the password is in the profile"; fi
    check_into stored-password
    holds stored-password.json "a source that was read" '.sources[0].health == "ok"'
}

password_is_stored() {
    [[ $(user_data) == *'Credential Manager\Generic: '*couch-b* ]]
}
