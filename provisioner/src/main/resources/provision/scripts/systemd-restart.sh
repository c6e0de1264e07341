#!/bin/sh
# Restarts and enables the services named. A start that fails shows in their state, with the log to explain it.
set -e
changing
mkdir -p /run/provision
for service; do
    own service "$service"
    restarting "$service"
    shift
    set -- "$@" "$service.service"
done
systemctl enable --quiet --no-reload "$@"
systemctl daemon-reload
systemctl stop "$@"
for unit; do
    date +%s.%N >"/run/provision/${unit%.service}.started"
done
systemctl start "$@" || true
