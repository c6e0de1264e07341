#!/bin/sh
# The answer of $1:$2 to GET $3, asked as the cluster's admin; further arguments go to kubectl.
listening "$1" "$2" || exit
server=https://$1:$2
path=$3
shift 3
kube --server "$server" --request-timeout=5s "$@" get --raw "$path"
