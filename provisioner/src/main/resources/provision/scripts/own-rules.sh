#!/bin/sh
# The firewall rules that we have made, as the manifest lists them.
grep -sE '^(ufw|firewalld) ' "$RECORDS/manifest" || exit 66
