#!/bin/sh
# The release that the checkout $1 is at, or comes after.
git -C "$1" describe --tags --abbrev=14 --match 'v[0-9]*'
