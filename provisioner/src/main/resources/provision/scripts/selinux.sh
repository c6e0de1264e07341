#!/bin/sh
# SELinux's mode now, and from the next boot. Absent if it is disabled, or the kernel has none.
set -e
if command -v getenforce >/dev/null; then
    mode=$(getenforce)
elif [ -e /sys/fs/selinux/enforce ]; then
    mode=$(sed 's/1/Enforcing/; s/0/Permissive/' /sys/fs/selinux/enforce)
else
    exit 66
fi
[ "$mode" != Disabled ] || exit 66
echo "now $mode"
[ ! -e /etc/selinux/config ] || sed -n 's/^[[:space:]]*SELINUX=["]*\([A-Za-z]*\).*/boot \1/p' /etc/selinux/config
