#!/bin/sh
# Puts the kept files of service $1 back. They stay kept, so this can be cut short and repeated.
# uses: keep-library
kept=$RECORDS/previous/$1
changing
rm -f -- "$RECORDS/stamps/$1" "$kept/outlived"
put_back "$kept"
# The definition that is back names no file of secrets, if there was none.
! grep -qxF "absent /etc/provision/$1.env" "$kept/stamp" || rm -f -- "/etc/provision/$1.env"
