#!/bin/sh
# A playbook's guard or check, $1, in the folder $2.
cd -- "$2" || exit 1
PATH=$PATH:$BIN_DIR exec sh -c "$1"
