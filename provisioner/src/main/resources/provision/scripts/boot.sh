#!/bin/sh
# What tells this boot from any other. A container has its machine's boot id, and an init of its own.
echo "$(cat /proc/sys/kernel/random/boot_id)/$(start_of 1)"
