#!/bin/sh
# The snapshots in the folder $1 and the host's backups, with their times and sizes; and how the program $2 last ended.
echo "now $(date +%s)"
[ ! -f "$2" ] || stat -c 'since %Y' -- "$2"
[ ! -f "$1/failed" ] || sed 's/^/failed /' "$1/failed"
[ -d /run/systemd/system ] || ! lacks cron || ! lacks crond || echo "failed cron is not installed"
stat -c 'snapshot %Y %s %n' -- "$1"/2*.db 2>/dev/null
stat -c 'backup %Y %s %n' -- "$RECORDS"/backups/*.backup* 2>/dev/null
exit 0
