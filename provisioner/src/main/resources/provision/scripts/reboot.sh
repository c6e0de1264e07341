#!/bin/sh
changing
sync
if [ -d /run/systemd/system ]; then systemctl reboot; else reboot; fi
