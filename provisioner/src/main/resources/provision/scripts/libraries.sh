#!/bin/sh
# The host's glibc, and which arguments it lacks. Each is a loader's path, a library's name, or LIBRARY:SYMBOL.
PATH=$PATH:/sbin:/usr/sbin
glibc=$(getconf GNU_LIBC_VERSION 2>/dev/null || ldd --version 2>/dev/null | head -n 1)
case $glibc in *[Ll][Ii][Bb][Cc]*[0-9]) echo "glibc ${glibc##* }" ;; esac
# The cache lists 32-bit libraries too.
cache=$(ldconfig -p 2>/dev/null | grep '([^)]*64[^)]*) =>')

read -r machine 2>/dev/null </proc/sys/kernel/arch || machine=$(uname -m)

cached() {
    set -f
    IFS='
'
    for line in $cache; do
        case $line in "	$1 ("*) echo "${line##* => }" && return ;; esac
    done
}

locate() {
    case $1 in /*) [ -e "$1" ] && echo "$1"; return ;; esac
    # First where a relocatable build looks, last where the loader does without its cache.
    for path in "$BIN_DIR/../lib/$1" "$(cached "$1")" \
        /usr/lib/"$machine"-linux-*/"$1" /lib/"$machine"-linux-*/"$1" "/usr/lib64/$1" "/lib64/$1"; do
        [ -e "$path" ] && echo "$path" && return
    done
    [ ! -e /usr/lib64/libc.so.6 ] && [ -e "/usr/lib/$1" ] && echo "/usr/lib/$1"
}

library=
for need; do
    if [ "${need%%:*}" != "$library" ]; then
        library=${need%%:*}
        file=$(locate "$library")
        symbols=
    fi
    case $need in
        *:*)
            [ -n "$file" ] || continue
            # One search for all that have this one's prefix, as the symbols of a library do.
            symbol=${need#*:}
            case $symbols in *"$symbol"*) continue ;; esac
            symbols=$(grep -aoE -- "${symbol%%_*}[A-Za-z0-9_]*" "$file")
            case $symbols in *"$symbol"*) ;; *) echo "missing $need" ;; esac
            ;;
        *) [ -n "$file" ] || echo "missing $need" ;;
    esac
done
