#!/bin/sh
set -e
changing
for service; do
    # Status 5 is a unit that is not loaded.
    systemctl stop "$service.service" || [ $? = 5 ]
done
