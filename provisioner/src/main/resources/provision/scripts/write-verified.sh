#!/bin/sh
# Records how `verify` ended: $1 is "failed", "passed", or "partly" for a pass among only some of the hosts.
set -e
case $1 in
failed) rm -f "$RECORDS/verified" && : >"$RECORDS/verify-failed" ;;
passed) rm -f "$RECORDS/verify-failed" && : >"$RECORDS/verified" ;;
*) rm -f "$RECORDS/verify-failed" ;;
esac
