#!/bin/sh
# Runs one of our binaries, $1, with arguments that make it answer and change nothing.
program=$BIN_DIR/$1
shift
cd / && exec "$program" "$@"
