#!/bin/sh
set -e
changing
"$BIN_DIR/pod-routes" once "$@"
