#!/bin/sh
# Writes the text $2 to the marker $1. That an earlier attempt has stopped services stays true.
set -e
changing
{
    printf '%s\n' "$2"
    grep -s '^stopped ' -- "$1" || true
} >"$1.new"
sync -- "$1.new"
mv -f -- "$1.new" "$1"
