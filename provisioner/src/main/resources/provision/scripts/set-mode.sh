#!/bin/sh
set -e
changing
chown 0:0 -- "$1"
chmod "$2" -- "$1"
