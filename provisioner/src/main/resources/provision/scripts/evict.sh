#!/bin/sh
# Asks the API to evict each pod, given from $2 on as namespace, name and uid. $1 is the query that makes it a dry run,
# whose failure is the answer. Otherwise a refusal is no failure: the caller looks at which pods stay.
query=$1
shift
[ -n "$query" ] || changing
while [ $# -gt 0 ]; do
    printf '{"apiVersion":"policy/v1","kind":"Eviction","metadata":{"namespace":"%s","name":"%s"},"deleteOptions":{"preconditions":{"uid":"%s"}}}' \
        "$1" "$2" "$3" | kube create --raw "/api/v1/namespaces/$1/pods/$2/eviction$query" --filename - ||
        [ -z "$query" ] || exit 1
    shift 3
done
