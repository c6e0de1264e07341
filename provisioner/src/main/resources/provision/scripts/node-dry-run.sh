#!/bin/sh
# What the API says to the kubelet of node $1 if it registers. Nothing is stored, and admission comes before any conflict.
printf '{"apiVersion":"v1","kind":"Node","metadata":{"name":"%s"}}' "$1" |
    kube create --as="system:node:$1" --as-group=system:nodes --dry-run=server --validate=false --filename=- 2>&1
exit 0
