#!/bin/sh
# Usage: apt-get|dnf|yum "TOOL..." PACKAGE...
set -e
packager=$1
tools=$2
shift 2
changing

installed() {
    if [ "$packager" = apt-get ]; then
        dpkg-query -W -f '${Status} ${Package}\n' 2>/dev/null | sed -n '/ not-installed /!s/.* //p'
    else
        rpm -qa --qf '%{NAME}\n' 2>/dev/null
    fi || true
}

# Only what the host did not have is ours to remove.
before=$(installed)
own_new() {
    grep -vxF -e "$before" | while read -r package; do own package "$package"; done
}
printf '%s\n' "$@" | own_new

# Only the end of a failure's output is shown: that is where the reason is.
quietly() {
    said=$("$@" 2>&1 </dev/null) && return
    echo "$said" | tail -n 12 >&2
    return 1
}

if [ "$packager" = apt-get ]; then
    # needrestart would restart running services. A new cloud host holds dpkg's lock for its first minutes.
    export DEBIAN_FRONTEND=noninteractive NEEDRESTART_SUSPEND=1
    # A source that fails may not be the one that matters; the installation says if it was.
    quietly apt-get -q update || true
    # --reinstall brings back a file that was deleted from a package that is still installed.
    quietly apt-get -qy -o DPkg::Lock::Timeout=300 -o Dpkg::Options::=--force-confold \
        install --reinstall --no-install-recommends --no-remove "$@"
else
    quietly "$packager" -y install "$@"
fi
installed | own_new
for tool in $tools; do
    command -v "$tool" >/dev/null && continue
    echo "$packager installed $*, and $tool is still not on the PATH ($PATH)" >&2
    exit 1
done
