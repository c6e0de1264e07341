#!/bin/sh
# Without its stamp, service $1 is restarted by the step that runs it.
# uses: keep-library
changing
keep_edited "$1"
rm -f -- "$RECORDS/stamps/$1"
