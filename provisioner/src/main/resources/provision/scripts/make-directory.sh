#!/bin/sh
set -e
changing
make_directory "$1"
remember_access "$1"
chmod "$2" -- "$1"
