#!/bin/sh
for tool; do
    command -v "$tool" >/dev/null || echo "$tool"
done
