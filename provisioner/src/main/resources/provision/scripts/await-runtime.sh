#!/bin/sh
# Gives containerd up to 20 s to open its socket. Whether it works is for the caller to find out.
tries=0
while [ ! -S /run/containerd/containerd.sock ] && [ $((tries += 1)) -le 100 ]; do sleep 0.2; done
