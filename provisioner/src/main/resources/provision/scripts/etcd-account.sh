#!/bin/sh
# Usage: list|make FOLDER PATH... | list-stale|refresh FOLDER
# Lists or makes what etcd lacks to run as its own user: that user, and copies of its keys in FOLDER. The PATHs are to
# become that user's. The last two modes only keep the copies that exist the same as their originals.
set -e
mode=$1
folder=$2
shift 2

# Prints what is lacking; succeeds if it is to be made.
lacking() {
    echo "$1"
    case $mode in list*) return 1 ;; esac
    changing
}

case $mode in list | make)
    if command -v useradd >/dev/null && [ -w /etc/passwd ]; then
        if ! getent group etcd >/dev/null && lacking "the group etcd"; then
            own group etcd
            groupadd --system etcd
        fi
        if ! getent passwd etcd >/dev/null && lacking "the user etcd"; then
            own user etcd
            useradd --system --gid etcd --no-create-home --home-dir /nonexistent --shell /bin/false etcd
        fi
    fi
    [ "$mode" = list ] || for path; do remember_access "$path"; done
    ;;
esac

owner=root:root
if getent passwd etcd >/dev/null && getent group etcd >/dev/null; then owner=etcd:etcd; fi
for name in server.key peer.key; do
    original=/etc/kubernetes/pki/etcd/$name
    copy=$folder/$name
    if [ ! -e "$copy" ] || [ ! -e "$original" ]; then
        case $mode in list-stale | refresh) continue ;; esac
    elif [ "$(stat -c '%a %U:%G' -- "$copy") $(digest "$copy")" = "600 $owner $(digest "$original")" ]; then
        continue
    fi
    lacking "$copy" || continue
    make_directory "$folder"
    own file "$copy"
    staged=$folder/.$name.provision-new
    install -m 600 -o "${owner%:*}" -g "${owner#*:}" -- "$original" "$staged"
    sync -- "$staged"
    mv -fT -- "$staged" "$copy"
    relabel "$copy"
done
