#!/bin/sh
# What the node's turn has kept, made and restarted.
# uses: keep-library
[ -f "$ROLLOUT/baseline" ] || exit 66
sed 's/^/baseline=/' "$ROLLOUT/baseline"
[ ! -e "$ROLLOUT/passed" ] || echo passed=yes
describe_kept "$ROLLOUT"
for list in created restarted; do
    [ ! -f "$ROLLOUT/$list" ] || sed "s/^/$list=/" "$ROLLOUT/$list"
done
