#!/bin/sh
# The files of registry mirrors that we wrote below $1, except those named after it.
# A playbook's files are in the manifest too, so ours are told by their mode and their spelling.
folder=$1
shift
for file in "$folder"/*/hosts.toml; do
    [ -f "$file" ] || continue
    for wanted; do [ "$file" != "$wanted" ] || continue 2; done
    { owns_file "$file" && [ "$(stat -c %a -- "$file")" = 600 ]; } || continue
    grep -qvxE '|server = ".*"|\[host\.".*"\]|capabilities = \[[^ ]*\]|skip_verify = (true|false)' "$file" ||
        [ "$(grep -c '^\[host' "$file")" != "$(grep -c '^skip_verify' "$file")" ] || printf '%s\n' "$file"
done
