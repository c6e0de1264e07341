#!/bin/sh
# The files in which the kubelet with the folder $1 has noted pulls from the registry $2.
grep -slF -- "\"$2/" "$1"/image_manager/pulled/* || true
