#!/bin/sh
# Why the system wants a reboot, by the signs of Debian's family, SUSE's and Red Hat's. Absent if it does not.
for sign in /var/run/reboot-required /run/reboot-needed; do
    [ ! -e $sign ] || { echo "$sign exists" && exit 0; }
done
if command -v needs-restarting >/dev/null && needs-restarting -r 2>/dev/null | grep -q 'Reboot is required'; then
    echo "needs-restarting asks for it"
    exit 0
fi
# Debian itself leaves no sign, unless unattended-upgrades is installed.
booted=$(sed -n 's/^btime //p' /proc/stat)
for kernel in /boot/vmlinuz-*; do
    [ ! -f "$kernel" ] || [ "$(stat -c %Z -- "$kernel")" -le "$booted" ] || { echo "$kernel is new" && exit 0; }
done
exit 66
