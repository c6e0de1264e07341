#!/bin/sh
# The live form of the objects in the JSON list $1. They are absent if the API does not know their kind yet.
{ complaint=$(printf '%s' "$1" | kube get --ignore-not-found --output json --filename - 2>&1 >&3); } 3>&1 && exit 0
case $complaint in *"no matches for kind"*) exit 66 ;; esac
echo "$complaint" >&2
exit 1
