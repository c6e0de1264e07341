#!/bin/sh
# Makes SELinux enforcing (1) or permissive (0) until the next boot.
set -e
changing
grep -q '^selinux ' "$RECORDS/manifest" 2>/dev/null || own selinux $((1 - $1))
if command -v setenforce >/dev/null; then setenforce "$1"; else echo "$1" >/sys/fs/selinux/enforce; fi
