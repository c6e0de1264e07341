#!/bin/sh
# The proxies that containerd is running with, without their logins.
tr '\0' '\n' <"/proc/$(service_pid containerd)/environ" | sed -nE 's,^(HTTPS?_PROXY=)([a-z0-9]+://)?(.*@)?,\1\2,p'
