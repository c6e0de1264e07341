#!/bin/sh
# Restarts the jobs named. `initctl restart` would keep their old definitions.
set -e
changing
export LC_ALL=C
for job; do
    own service "$job"
    restarting "$job"
done
initctl reload-configuration
for job; do
    if ! initctl status "$job" >/dev/null; then
        echo "upstart does not accept /etc/init/$job.conf or its .override; dmesg or syslog names the line" >&2
        exit 1
    fi
done
for job; do
    upstart_stop "$job"
done
# Where people look for a job's log. A file there would be rotated away from under the daemon.
make_directory /var/log/upstart
for job; do
    if [ ! -e "/var/log/upstart/$job.log" ] && [ ! -L "/var/log/upstart/$job.log" ]; then
        own file "/var/log/upstart/$job.log"
        ln -s "../provision/$job.log" "/var/log/upstart/$job.log"
    fi
    # A start that fails shows in the job's state, with the log to explain it.
    initctl start "$job" || true
done
