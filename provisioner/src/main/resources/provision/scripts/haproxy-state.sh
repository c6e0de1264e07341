#!/bin/sh
# What the HAProxy with the status port $1 says: "proxy NAME" and "server NAME,STATUS,CHECK,CODE". While a server is
# down it is asked again, for $2 seconds. If it does not answer: a "start" for each container that has logged under
# $4_UID since the manifest $3 was written, and the end of the last one's log.
page() {
    # shellcheck disable=SC2016 # the inner shell expands it
    timeout 4 bash -c 'exec 3<>"/dev/tcp/127.0.0.1/$1" && printf "GET /stats;csv HTTP/1.0\r\n\r\n" >&3 && cat <&3' \
        - "$1" 2>/dev/null | grep -v '^#' | cut -s -d , -f 1,2,18,37,38
}

left=$2
while rows=$(page "$1") && [ "$left" -gt 0 ] && echo "$rows" | grep -q ',DOWN'; do
    left=$((left - 1))
    sleep 1
done
if echo "$rows" | grep -q ',FRONTEND,'; then
    echo "$rows" | sed -n 's/^\([^,]*\),FRONTEND,.*/proxy \1/p; /,BACKEND,/d; s/^apiservers,/server /p'
    exit 0
fi

# The pod that is being replaced logs its own end, so only the newest pod counts.
# shellcheck disable=SC2012 # the kubelet makes these names
pod=$(ls -dt -- "$4"_*/ 2>/dev/null | head -n 1)
[ -n "$pod" ] && [ -e "$3" ] || exit 0
logs=$(find "$pod" -name '*.log' -newer "$3" | sort -V)
[ -n "$logs" ] || exit 0
echo "$logs" | sed 's/^/start /'
tail -n 6 -- "$(echo "$logs" | tail -n 1)" | cut -d ' ' -f 4- | sed 's/^/log /'
