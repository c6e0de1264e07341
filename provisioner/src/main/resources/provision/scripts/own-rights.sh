#!/bin/sh
# What the apiserver at $1:$2 lets the user or group $3 do in the namespace $4, beyond what anybody may.
set -e
listening "$1" "$2"
rights() {
    kube --server "https://$1:$2" auth can-i --list --no-headers --namespace="$4" --as="$3" --as-group="$3" --as-group=system:authenticated
}
common=$(rights "$1" "$2" provision:nobody "$4")
own=$(rights "$@")
# An authoriser that allows all shows as a wildcard for anybody.
common=$(echo "$common" | tr -s ' ' | grep -v '^\*\.\* .*\[\*\]$')
echo "$own" | tr -s ' ' | grep -vxF -e "$common" || true
