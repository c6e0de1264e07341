#!/bin/sh
# The live form of the objects in the JSON list $1.
printf '%s' "$1" | kube get --ignore-not-found --output json --filename -
