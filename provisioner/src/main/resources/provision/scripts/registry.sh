#!/bin/sh
# Asks for the manifest of the image $2 as containerd would: by the mirrors in $1, and the proxy that it runs with.
# Prints "found", or "answered" if a registry said no. Nothing is stored.
proxies=$(tr '\0' '\n' <"/proc/$(service_pid containerd)/environ" | grep -iE '^(https?|no)_proxy=')
mirrors=$1
image=$2
set -f
# shellcheck disable=SC2086 # a URL has no space
if said=$(env $proxies timeout 10 "$BIN_DIR/ctr" content fetch-object --hosts-dir "$mirrors" "$image" 2>&1 >/dev/null); then
    echo found
    exit 0
fi
said=$(echo "$said" | tail -n 1)
case $said in
*'failed to do request'*) ;;
*'not found'* | *'access denied'* | *' 40'[134]' '* | *'no basic auth'*) echo "answered $said" && exit 0 ;;
esac
echo "${said:-no answer in 10 s}" >&2
exit 1
