#!/bin/sh
# Follows the stop of the kubelet. Removes the files named, in which it has noted a policy that it is to give up.
# A kubelet that is taken back would refuse the new ones likewise.
set -e
restarting kubelet
for checkpoint; do
    ! in_rollout || printf '%s\n' "$checkpoint" >>"$RECORDS/rollout/created"
    rm -f -- "$checkpoint"
done
