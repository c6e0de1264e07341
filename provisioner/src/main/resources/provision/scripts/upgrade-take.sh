#!/bin/sh
# Makes the staged file $1 the input of the script that follows. Its room is free again when that ends.
exec <"$1"
rm -f -- "$1"
