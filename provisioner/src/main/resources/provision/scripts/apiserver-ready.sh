#!/bin/sh
# Whether the apiserver at $1:$2 is ready, for a caller that asks only once. An apiserver goes on sending a frozen etcd
# member its share of requests until a keep-alive fails, so a miss on etcd is tried again.
listening "$1" "$2" || exit
for _ in 1 2 3; do
    answer=$(kube --server "https://$1:$2" --request-timeout=5s get --raw /readyz 2>&1) && exit
    case $answer in *'[-]etcd'*) ;; *) break ;; esac
done
echo "$answer" >&2
exit 1
