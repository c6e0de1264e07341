#!/bin/sh
# Makes stdin the file $1 with mode $2, if its sha256 is $3. The old file stays whole until the rename.
# A program does not replace another unless it starts, which is tried with the arguments from $4 on.
set -e
target=$1
staged=${target%/*}/.${target##*/}.provision-new
trap 'rm -f -- "$staged"; cat >/dev/null' EXIT
changing
make_directory "${target%/*}"

if ! owns_file "$target"; then
    if [ -e "$target" ] || [ -L "$target" ]; then
        mkdir -p -- "$RECORDS/originals${target%/*}"
        cp -a -- "$target" "$RECORDS/originals$target"
        own replaced "$target"
    else
        printf 'file %s\n' "$target" >>"$RECORDS/manifest"
    fi
fi

if [ -e "$staged" ] || [ -L "$staged" ]; then rm -f -- "$staged"; fi
(umask 077 && cat >"$staged")
# Before the mode, because chown clears the set-user-ID bit.
[ -z "${INSTALL_OWNER-}" ] || chown "$INSTALL_OWNER" -- "$staged"
chmod "$2" -- "$staged"
arrived=$(digest "$staged")
if [ "$arrived" != "$3" ]; then
    echo "the file arrived with sha256 $arrived, and $3 was sent" >&2
    exit 1
fi
sync -- "$staged"
if [ $# -gt 3 ] && [ -e "$target" ]; then
    status=0
    answer=$(shift 3 && LC_ALL=C timeout 20 "$staged" "$@" 2>&1 </dev/null) || status=$?
    # The loader exits with 1 for a missing symbol version. From 126 up the program did not get to answer.
    case $status-$answer in 12[6-9]-* | 1[3-9]?-* | 1-*"not found (required by"* | 1-*"can only be run on"*)
        echo "the new program does not start, so the old one stays: status $status: $answer" >&2
        exit 1
        ;;
    esac
fi

lists() {
    [ -f "$1" ] || return 1
    while IFS= read -r line; do
        [ "${line#* }" != "$target" ] || return 0
    done <"$1"
    return 1
}

# What a daemon is losing is kept, with the stamp that it was healthy under, so that it can be put back.
# Certificates are not: the old ones may have expired, and the new ones serve as well.
for entry in "$RECORDS"/stamps/* "$RECORDS"/previous/*; do
    service=${entry##*/}
    case $service in playbook.*) continue ;; esac
    kept=$RECORDS/previous/$service
    if lists "$RECORDS/stamps/$service"; then
        rm -rf -- "$kept"
        mkdir -p -- "$kept"
        echo "$(cat /proc/sys/kernel/random/boot_id) $(sed 's/.*) //' /proc/self/stat | cut -d ' ' -f 20)" >"$kept/since"
        cp -- "$RECORDS/stamps/$service" "$kept/stamp"
    fi
    case $target in *.crt | *.key) continue ;; esac
    if [ -e "$target" ] && [ ! -e "$kept/outlived" ] && [ ! -e "$kept/files$target" ] && lists "$kept/stamp"; then
        mkdir -p -- "$kept/files${target%/*}"
        [ "${target##*/}" != etcd ] || "$target" --version 2>&1 </dev/null | head -n 1 >"$kept/version"
        cp -alf -- "$target" "$kept/part" 2>/dev/null || cp -af -- "$target" "$kept/part"
        [ "$2" != 600 ] || [ -L "$kept/part" ] || chmod 600 -- "$kept/part"
        mv -f -- "$kept/part" "$kept/files$target"
    fi
done

# Without its stamp a service is restarted, however this run ends.
for stamp in "$RECORDS"/stamps/*; do
    if lists "$stamp"; then rm -f "$stamp"; fi
done
# A program's label decides its domain, so a new version has it from the first moment.
labelled=
if has_selinux && [ -e "$target" ] && chcon --reference="$target" -- "$staged" 2>/dev/null; then labelled=yes; fi
mv -fT -- "$staged" "$target"
[ -n "$labelled" ] || relabel "$target"
trap - EXIT
if [ "$2" = 755 ]; then
    mkdir -p -- "$RECORDS/sums${target%/*}"
    echo "$3 $(file_stat "$target")" >"$RECORDS/sums$target"
fi
