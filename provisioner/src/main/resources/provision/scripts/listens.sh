#!/bin/sh
# Whether $1:$2 accepts a connection.
listening "$1" "$2"
