#!/bin/sh
# What install-file.sh has kept for service $1, whose process is $2 (0 if it is down).
# uses: keep-library
kept=$RECORDS/previous/$1
[ -f "$kept/stamp" ] && [ -d "$kept/files" ] || exit 66
[ ! -e "$kept/outlived" ] || echo outlived=yes
describe_kept "$kept"

# Both times are a process's start, in ticks since boot.
read -r boot since <"$kept/since"
started=$(start_of "$2")
if [ "$boot" = "$(cat /proc/sys/kernel/random/boot_id)" ] && [ -n "$started" ] && [ "$started" -lt "$since" ]; then
    echo undisturbed=yes
fi
if [ -f "$kept/version" ]; then
    echo "was=$(cat "$kept/version")"
    echo "is=$("$BIN_DIR/$1" --version 2>&1 </dev/null | head -n 1)"
fi
