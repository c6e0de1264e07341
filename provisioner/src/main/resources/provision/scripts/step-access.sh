#!/bin/sh
# Gives the file $1 the mode $2 and the owner $3.
set -e
changing
remember_access "$1"
chown "$3" -- "$1"
chmod "$2" -- "$1"
