#!/bin/sh
# The ids of the pods whose tokens the audit log $1 has seen.
[ -f "$1" ] || exit 66
grep -o 'authentication.kubernetes.io/pod-uid":\["[^"]*' "$1" | sed 's/.*"//' | sort -u
