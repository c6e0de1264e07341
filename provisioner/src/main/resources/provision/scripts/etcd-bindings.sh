#!/bin/sh
# Our role bindings below the prefix $1.
# uses: etcd-library
listening 127.0.0.1 2379 && bindings "$1"
