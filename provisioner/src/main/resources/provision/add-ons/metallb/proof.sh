#!/bin/sh
address=$(kube get service "$1-balanced" --namespace=kube-system --output='jsonpath={.status.loadBalancer.ingress[0].ip}') || exit
events=$(kube get events --namespace=kube-system --field-selector="involvedObject.name=$1-balanced" \
    --output='jsonpath={range .items[*]}{.reason}: {.message}{"\n"}{end}') || exit
case "$address|$events" in
"|"*"no available IPs"*)
    echo 'no pool has a free address that it assigns unasked'
    exit 0
    ;;
?*"|"*announcing*) ;;
*)
    printf 'the Service has %s\n%s\n' "${address:-no address}" "$events" >&2
    exit 1
    ;;
esac
listening "$address" 80
