#!/bin/sh
for tool; do
    ! lacks "$tool" || echo "$tool"
done
