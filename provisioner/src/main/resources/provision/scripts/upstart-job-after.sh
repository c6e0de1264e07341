#!/bin/sh
# Upstart neither pauses between respawns nor counts them.
respawning() { LC_ALL=C initctl status "$UPSTART_JOB" | grep -Eq ' (start|respawn)/'; }
if respawning; then
    cat "/var/run/provision/$UPSTART_JOB.pid" >>"/var/run/provision/$UPSTART_JOB.ends"
    sleep 2
fi
respawning || rm -f "/var/run/provision/$UPSTART_JOB.ends"
