#!/bin/sh
# Runs an installed program. Not by exec, so that this shell lives to name a signal that ends it.
LC_ALL=C "$@"
exit $?
