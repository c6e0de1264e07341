#!/bin/sh
set -e
changing
for service; do
    # Status 5 is a unit that is not loaded.
    systemctl stop "$service.service" || [ $? = 5 ]
    systemctl reset-failed "$service.service" 2>/dev/null || true
    rm -f "$RECORDS/stamps/$service" "/run/provision/$service.started" "/etc/systemd/system/$service.service" \
        "/etc/systemd/system/multi-user.target.wants/$service.service"
done
systemctl daemon-reload
