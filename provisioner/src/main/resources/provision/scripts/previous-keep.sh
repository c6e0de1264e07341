#!/bin/sh
# Before the services named are restarted for files that were edited by hand, keeps those that they run with.
# uses: keep-library
for service; do keep_edited "$service"; done
