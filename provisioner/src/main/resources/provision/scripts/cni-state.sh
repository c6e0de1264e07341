#!/bin/sh
# Whether our CNI file $1 has been written, the pod links' addresses, and the other CNI files, as "key<tab>value".
! owns_file "$1" || printf 'configured\tyes\n'
addresses=$(ip -4 -o address show) || exit
echo "$addresses" | while read -r _ link _ address _; do
    case $link in cni0 | flannel.1) printf '%s\t%s\n' "$link" "$address" ;; esac
done
for file in "${1%/*}"/*.conf "${1%/*}"/*.conflist "${1%/*}"/*.json; do
    if [ -f "$file" ] && [ "$file" != "$1" ]; then
        # Only the keys that are judged: such files can hold tokens.
        content=$(tr -d ' \t\r\n' <"$file") || exit
        printf '%s\t%s\n' "$file" "$(echo "$content" | grep -oE '"(type|subnet)":"[^"]*"' | tr '\n' ' ')"
    fi
done
