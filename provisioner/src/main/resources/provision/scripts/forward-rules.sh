#!/bin/sh
# iptables' filter rules as "now RULE", and those that a service loads at boot as "FILE RULE".
# $1: the label, $2: the file.
filter_rules() {
    sed -n "/^\*filter/,/^COMMIT/{ s/^\[[0-9:]*\] *//; /KUBE-/d; s|^-A |$1 &|p; }" "$2"
}

if command -v iptables-save >/dev/null; then
    rules=$(iptables-save) || exit 1
    printf '%s\n' "$rules" | filter_rules now -
fi
for saved in iptables:/etc/sysconfig/iptables netfilter-persistent:/etc/iptables/rules.v4; do
    [ -f "${saved#*:}" ] || continue
    case $(service_standing "${saved%:*}") in enabled*) filter_rules "${saved#*:}" "${saved#*:}" ;; esac
done
