#!/bin/sh
# Applies the object on stdin. What was applied a moment ago may not serve yet: a definition, a namespace's account, a webhook.
object=$(cat)
start=$(date +%s)
until answer=$(printf '%s' "$object" |
    kube apply --server-side --force-conflicts --field-manager=provision-manifests --validate=false --filename=- 2>&1); do
    case $answer in
    *"failed calling webhook"*) patience=180 ;;
    *"no matches for kind"* | *"could not find the requested resource"* | *'serviceaccount "default" not found'*) patience=15 ;;
    *) patience=0 ;;
    esac
    if [ $(($(date +%s) - start)) -ge "$patience" ]; then
        echo "$answer" | grep -v ' serverside-applied' >&2
        exit 1
    fi
    sleep 0.5
done
