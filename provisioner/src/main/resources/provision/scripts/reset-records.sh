#!/bin/sh
# The end: the user's services stand as they did before us, and our records go, the manifest last.
wanted() {
    entries displaced | while read -r name boot state; do
        ! owns service "$name" || echo "$name $boot $state"
    done
    # A Docker that came after us has used our containerd in place of its own.
    if owns service containerd && ! entries displaced | grep -q '^containerd ' && containerd_is_shared; then
        echo "containerd enabled running"
    fi
    entries stepped
}

if listing; then
    [ "$MODE" = check ] || wanted | sed -n 's/^\([^ ]*\) .* running$/\1 (runs again as it did before)/p'
    for entry in "$RECORDS"/*; do
        case ${entry##*/} in lease* | lost+found | '*') ;; *) echo "$RECORDS" && break ;; esac
    done
    exit 0
fi
[ -d "$RECORDS" ] || exit 0

# From here on a repeated run must not take the user's services, or what they make, for ours.
remaining=$(
    wanted | sed 's/^/stepped /'
    { entries restarted && entries service; } | sed 's/^/restarted /'
)
printf '%s\n' "$remaining" | rewrite_manifest

entries stepped | while read -r name boot state; do
    standing=$(service_standing "$name")
    [ -n "$standing" ] || continue
    if [ -d /run/systemd/system ]; then
        [ "$boot" != enabled ] || systemctl enable --quiet -- "$name"
        [ "$state" = running ] || continue
        if owns restarted "$name"; then systemctl restart -- "$name"; else systemctl start -- "$name"; fi
    else
        if [ "$boot ${standing% *}" = "enabled disabled" ]; then
            sed -i '/^[[:space:]]*manual/d' "/etc/init/$name.override"
            grep -q . "/etc/init/$name.override" || rm -f "/etc/init/$name.override"
            initctl reload-configuration
        fi
        [ "$state" = running ] || continue
        ! owns restarted "$name" || upstart_stop "$name"
        initctl status "$name" | grep -q ' start/' || initctl start "$name"
    fi </dev/null
done

: | rewrite_manifest
folder=$(readlink -m -- "$RECORDS")
if [ "$folder" != "$RECORDS" ] && ! erasable "$folder"; then
    echo "$RECORDS leads to $folder, which is not ours to empty" >&2
    exit 1
fi
for entry in "$folder"/* "$folder"/.[!.]*; do
    case ${entry##*/} in manifest | lease* | lost+found) continue ;; esac
    if [ -n "$(mounts_matching "$(escaped "$entry")/")" ]; then
        echo "something is mounted at or below $entry" >&2
        exit 1
    fi
    rm -rf --one-file-system -- "$entry"
done
rm -f -- "$MANIFEST"
rmdir -- "$RECORDS" /run/provision 2>/dev/null || true
