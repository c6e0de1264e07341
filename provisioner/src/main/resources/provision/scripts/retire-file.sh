#!/bin/sh
# Removes the file $1.
changing
rm -f -- "$1"
