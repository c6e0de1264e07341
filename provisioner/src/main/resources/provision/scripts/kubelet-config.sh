#!/bin/sh
# Has our kubelet $1 read the configuration $2, with arguments that make it stop there.
program=$BIN_DIR/$1
configuration=$2
shift 2
cd / && printf '%s' "$configuration" | "$program" --config=/dev/stdin "$@"
