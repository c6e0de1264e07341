#!/bin/sh
# Rereads the configuration only; connections stay up.
! systemctl is-active --quiet NetworkManager 2>/dev/null || systemctl reload NetworkManager
