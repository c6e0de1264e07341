#!/bin/sh
# Copies the folder of keys $1 to $2.
set -e
cp -a -- "$1" "$2"
find "$2" -type f -exec sync -- {} +
