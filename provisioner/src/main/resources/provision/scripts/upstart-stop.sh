#!/bin/sh
set -e
changing
for job; do
    upstart_stop "$job"
done
