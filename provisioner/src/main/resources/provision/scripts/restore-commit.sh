#!/bin/sh
# Removes the marker $1.
rm -f -- "$1"
