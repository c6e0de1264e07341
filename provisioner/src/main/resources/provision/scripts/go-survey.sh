#!/bin/sh
# What a machine offers a Go build. $1 is the folder in which the scratch folder will be made, or one below it.
echo "platform $(uname -s) $(uname -m)"
echo "processors $(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)"
echo "path $PATH"
if command -v go >/dev/null; then
    echo "go $(GOTOOLCHAIN=local go version 2>&1 | head -n 1)"
fi
for compiler in gcc cc x86_64-linux-gnu-gcc aarch64-linux-gnu-gcc x86_64-linux-musl-gcc aarch64-linux-musl-gcc; do
    ! command -v $compiler >/dev/null || echo "compiler $compiler"
done
folder=$1
while [ ! -d "$folder" ]; do folder=$(dirname "$folder"); done
df -Pk "$folder" | sed -n 's/.* \([0-9][0-9]*\)  *[0-9-]*% .*/disk-kib \1/p'
