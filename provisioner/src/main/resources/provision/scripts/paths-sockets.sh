#!/bin/sh
# Which socket has each port now. For each port: protocol, address, port.
while [ $# -gt 0 ]; do
    echo "$3 $(socket_inode "$1" "$2" "$3")"
    shift 3
done
