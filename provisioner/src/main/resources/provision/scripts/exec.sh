#!/bin/sh
# Runs the operator's command $1.
PATH=$PATH:$BIN_DIR
cd / && exec sh -c "$1" </dev/null
