#!/bin/sh
# Each certificate below the folder $1, as its path and its base64.
[ -d "$1" ] || exit 66
for file in "$1"/*.crt "$1"/*/*.crt; do
    [ -f "$file" ] || continue
    content=$(sed -n '/^-----BEGIN CERTIFICATE/,/^-----END CERTIFICATE/p' "$file") || exit 1
    printf '%s\t%s\n' "$file" "$(printf '%s\n' "$content" | base64 -w 0)"
done
