#!/bin/sh
# The deprecated APIs that this host's apiserver has been asked for, as lines of its metrics.
metrics=$(kube get --raw /metrics) || exit
printf '%s\n' "$metrics" | sed -n '/^apiserver_requested_deprecated_apis{/p'
