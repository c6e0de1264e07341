#!/bin/sh
# The files of registry mirrors that we wrote below $1, except those named after it.
# A playbook's files are in the manifest too, so ours are told by their mode and their spelling.
folder=$1
shift
for file in "$folder"/*/hosts.toml "$folder"/*/provision-????????????.pem; do
    [ -f "$file" ] || continue
    for wanted; do [ "$file" != "$wanted" ] || continue 2; done
    { owns_file "$file" && [ "$(stat -c %a -- "$file")" = 600 ]; } || continue
    case $file in *.pem) printf '%s\n' "$file" && continue ;; esac
    sed '/^\[host\..*\.header]$/,/^$/d' "$file" |
        grep -qvxE '|server = ".*"|\[host\..*]|(capabilities|ca|client) = \[[^ ]*]|(skip_verify|override_path) = (true|false)' ||
        [ "$(grep -v '\.header]$' "$file" | grep -c '^\[host')" != "$(grep -c '^skip_verify' "$file")" ] || printf '%s\n' "$file"
done
