#!/bin/sh
# The packages that we installed. dpkg and rpm, unlike apt and dnf, refuse one that something else has come to need.
installed() {
    entries package | while read -r package; do
        if command -v dpkg >/dev/null; then
            dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -qv not-installed || continue
        else
            rpm -q --quiet "$package" || continue
        fi
        echo "$package"
    done
}

if listing; then
    if [ "$MODE" = list ]; then installed; else installed | sed 's/.*/!the package &, which could not be removed on its own/'; fi
elif command -v dpkg >/dev/null; then
    installed | DEBIAN_FRONTEND=noninteractive xargs -r dpkg --purge >/dev/null 2>&1 || true
    # dpkg leaves one that it refused marked for removal.
    installed | sed 's/$/ install/' | dpkg --set-selections 2>/dev/null || true
else
    installed | xargs -r rpm -e >/dev/null 2>&1 || for _ in 1 2 3; do
        installed | xargs -r -n 1 rpm -e >/dev/null 2>&1 || true
    done
fi
