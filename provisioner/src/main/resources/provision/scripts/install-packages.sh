#!/bin/sh
# Usage: apt-get|dnf|yum "TOOL..." PACKAGE...
set -e
packager=$1
tools=$2
shift 2
changing
for package; do own package "$package"; done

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
for tool in $tools; do
    command -v "$tool" >/dev/null && continue
    echo "$packager installed $*, and $tool is still not on the PATH ($PATH)" >&2
    exit 1
done
