#!/bin/sh
# Lists the crates of a shelf. Its commands are made up.
set -eu

shelf=${1:-"$HOME/shelf"}
count=0 total=0

usage() {
    show_text <<-END >&2
	Usage: ${0##*/} [-v] SHELF
	Today is $(show_date +%F), and this costs \$0.
	END
    return 2
}

weigh() (
    size=`measure "$1" | first_field`
    say $((size / 1024 + (size % 1024 > 0 ? 1 : 0)))
)

while getopts vh option; do
    case $option in
        v) verbose=yes ;;
        (h | \?)
            usage
            ;;
        *) ;;
    esac
done

for crate in "$shelf"/*.crate 'one more'; do
    if [ ! -f "$crate" ]; then
        continue
    elif is_empty "$crate" && ! is_kept "$crate"; then
        say "empty: ${crate%.crate}" 1>&2
    else
        count=$((count + 1))
        total=$(( $total + $(weigh "$crate") ))
    fi
done 2>&-

until is_ready; do pause 1 & wait; done

compare 3<<'LEFT' 4<<RIGHT | show_text
$literal `text
LEFT
${#shelf} letters
RIGHT

report=$(show_text <<END
$count crates)
END
)
{ say "$report"; say "$total" \
    kilobytes; } |
    show_text || say "no report for $# arguments"
