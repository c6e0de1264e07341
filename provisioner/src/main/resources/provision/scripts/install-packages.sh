#!/bin/sh
# Usage: apt-get|dnf|yum|zypper "THING..." PACKAGE...
# A thing is what `lacks` takes, or "module:NAME".
set -e
packager=$1
things=$2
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
for package; do
    # rpm also knows a package by its name with a version.
    [ "$packager" != apt-get ] && rpm -q --quiet "$package" 2>/dev/null || echo "$package"
done | own_new

# Only the end of a failure's output is shown: that is where the reason is.
quietly() {
    said=$("$@" 2>&1 </dev/null) && return
    echo "$said" | tail -n 12 >&2
    return 1
}

# A new cloud host runs its own package manager for its first minutes.
patience=300

# apt-get waits for dpkg's lock if it is told to, but never for those of the lists and the downloads.
apt_get() {
    deadline=$(($(date +%s) + patience))
    until complaint=$(quietly apt-get -qy -o "DPkg::Lock::Timeout=$patience" "$@" 2>&1); do
        case $complaint in *"Could not get lock"*) [ "$(date +%s)" -ge "$deadline" ] || { sleep 2 && continue; } ;; esac
        echo "$complaint" >&2
        return 1
    done
}

case $packager in
apt-get)
    # needrestart would restart running services.
    export DEBIAN_FRONTEND=noninteractive NEEDRESTART_SUSPEND=1 LC_ALL=C
    # A source that fails may not be the one that matters; the installation says if it was.
    apt_get update || true
    # --reinstall brings back a file that was deleted from a package that is still installed.
    apt_get -o Dpkg::Options::=--force-confold install --reinstall --no-install-recommends --no-remove "$@"
    ;;
zypper)
    export ZYPP_LOCK_TIMEOUT=$patience
    # It also fails over a source that does not matter, so what is there afterwards decides.
    quietly zypper --non-interactive install --no-recommends "$@" || true
    ;;
*) quietly "$packager" -y install "$@" || true ;;
esac
installed | own_new
for thing in $things; do
    case $thing in
    module:*)
        modprobe --quiet --dry-run "${thing#*:}" && continue
        echo "the running kernel still has no ${thing#*:}. If the host's sources no longer have $*, update the kernel and reboot" >&2
        ;;
    *)
        lacks "$thing" || continue
        echo "$packager was asked for $*, and $thing is still missing (the PATH is $PATH)" >&2
        ;;
    esac
    exit 1
done
