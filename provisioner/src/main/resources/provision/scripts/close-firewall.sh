#!/bin/sh
# Follows reset-library.sh and reset-undo.sh. Takes back the rule $3 that we made in the firewall $2.
changing
undo "$2" "$3" </dev/null
disown_entry "$2" "$3"
