#!/bin/sh
# The answer of $1:$2 to GET $3, without needing curl on the host.
listening "$1" "$2" || exit
bash -c 'exec 3<>"/dev/tcp/$1/$2" && printf "GET %s HTTP/1.0\r\nHost: %s\r\n\r\n" "$3" "$1" >&3 && cat <&3' - "$@"
