#!/bin/sh
# What is wrong with the manifest, and which of our services it names. Absent on a host that we never changed.
if ! present "$MANIFEST"; then
    [ -e "$RECORDS/cluster" ] || exit 66
    echo "damaged it is missing, though $RECORDS/cluster is there"
fi
damaged_entries | sed 's/^/damaged /'
# A definition that has been put back, or that we never wrote, is someone else's. Later services depend on earlier ones.
entries service | tac | while read -r name; do
    for definition in "/etc/systemd/system/$name.service" "/etc/init/$name.conf"; do
        if grep -qs '^# Written by provision' "$definition" ||
            { owns_file "$definition" && { present "$definition" || service_standing "$name" | grep -q running; }; }; then
            echo "service $name"
        fi
    done
done
