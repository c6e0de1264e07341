#!/bin/sh
# Makes stdin the file $1 with mode $2, if its sha256 is $3. The old file stays whole until the rename.
# A program does not replace another unless it starts, which is tried with the arguments from $4 on.
# uses: keep-library
target=$1
staged=${target%/*}/.${target##*/}.provision-new
trap 'rm -f -- "$staged"; cat >/dev/null' EXIT
changing
make_directory "${target%/*}"

own_file "$target"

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

# Whether the service $1 has run for 20 s with the files that it has now, though no run saw it healthy with them.
runs_with_its_files() {
    written=$RECORDS/previous/$1/written
    [ -f "$written" ] || written=$RECORDS/previous/$1/since
    started=$(start_of "$(service_pid "$1")")
    [ -n "$started" ] && [ $(($(start_of self) - started)) -ge 2000 ] && read -r boot ticks <"$written" || return 1
    [ "$boot" != "$(cat /proc/sys/kernel/random/boot_id)" ] || [ "$started" -gt "$ticks" ]
}

# What a daemon is losing is kept, with the stamp that it was healthy under, so that it can be put back.
keep_for_rollout "$target"
for entry in "$RECORDS"/stamps/* "$RECORDS"/previous/*; do
    service=${entry##*/}
    case $service in playbook.*) continue ;; esac
    kept=$RECORDS/previous/$service
    if lists "$RECORDS/stamps/$service" "$target"; then
        begin_previous "$service"
    elif [ -e "$kept/outlived" ] || ! lists "$kept/stamp" "$target"; then
        continue
    # A rollback returns to what was running, and not to something older. A node's unproved files are the exception.
    elif [ ! -d "$ROLLOUT" ] && runs_with_its_files "$service"; then
        digests_now "$kept/stamp" >"$RECORDS/stamps/$service"
        begin_previous "$service"
    fi
    echo "$(cat /proc/sys/kernel/random/boot_id) $(start_of self)" >"$kept/written"
    if [ -e "$target" ] && [ ! -e "$kept/files$target" ] && ! is_issued "$target"; then
        [ "${target##*/}" != etcd ] || "$target" --version 2>&1 </dev/null | head -n 1 >"$kept/version"
        keep_as "$target" "$kept" "$target"
    fi
    [ "$2" != 600 ] || [ ! -f "$kept/files$target" ] || [ -L "$kept/files$target" ] || chmod 600 -- "$kept/files$target"
done

# Without its stamp a service is restarted, however this run ends.
for stamp in "$RECORDS"/stamps/*; do
    if lists "$stamp" "$target"; then rm -f "$stamp"; fi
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
