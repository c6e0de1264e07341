#!/bin/sh
# What our binary $1 says of its version; and what process $2 says, if it runs a file that has since been replaced.
cd / || exit
echo "says $("$BIN_DIR/$1" --version 2>/dev/null | head -n 1)"
case $(readlink "/proc/$2/exe" 2>/dev/null) in */"$1 (deleted)")
    echo "says $("/proc/$2/exe" --version 2>/dev/null | head -n 1)"
    ;;
esac
