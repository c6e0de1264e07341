#!/bin/sh
# Without its stamp, service $1 is restarted by the step that runs it.
set -e
changing
rm -f -- "$RECORDS/stamps/$1"
