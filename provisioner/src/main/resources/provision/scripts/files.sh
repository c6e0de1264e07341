#!/bin/sh
# What file.sh would say of many files ($2...), with two processes in all. First a line for each: "absent", "other", or
# "file" and the sum that is remembered for it. Then a line of `stat` for each plain file; and if $1 is "content", the
# first MiB of each, run together.
set -e
wanted=$1
shift
for path; do
    shift
    if [ -f "$path" ]; then
        set -- "$@" "$path"
        known=
        [ ! -f "$RECORDS/sums$path" ] || read -r known <"$RECORDS/sums$path" || true
        printf 'file %s\n' "$known"
    elif [ -e "$path" ]; then
        echo other
    else
        echo absent
    fi
done
[ $# -gt 0 ] || exit 0
stat -L -c '%a %u %s %i %y %z' -- "$@"
[ "$wanted" != content ] || head -q -c 1048576 -- "$@" | base64 -w 0
