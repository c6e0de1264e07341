#!/bin/sh
# Precedes the scripts that keep files for a rollback, or put them back. A folder of kept files has them under files/,
# and lists in "edited" those that somebody had changed by hand.
set -e
ROLLOUT=$RECORDS/rollout

# Our certificates never go back: the old ones may have expired, and the new ones serve as well.
is_issued() {
    case $1 in /etc/kubernetes/pki/*.crt | /etc/kubernetes/pki/*.key | /etc/kubernetes/etcd-keys/*) ;; *) return 1 ;; esac
}

# Lists the file $1 in the manifest, and saves any other's that is there.
own_file() {
    ! owns_file "$1" || return 0
    if [ -e "$1" ] || [ -L "$1" ]; then
        mkdir -p -- "$RECORDS/originals${1%/*}"
        cp -a -- "$1" "$RECORDS/originals$1"
        own replaced "$1"
    else
        printf 'file %s\n' "$1" >>"$RECORDS/manifest"
    fi
}

# Puts a copy of $1 in the place of $2, at one stroke.
swap_in() {
    make_directory "${2%/*}"
    rm -f -- "${2%/*}/.${2##*/}.provision-new"
    cp -al -- "$1" "${2%/*}/.${2##*/}.provision-new" 2>/dev/null || cp -a -- "$1" "${2%/*}/.${2##*/}.provision-new"
    [ -L "$1" ] || sync -- "${2%/*}/.${2##*/}.provision-new"
    mv -fT -- "${2%/*}/.${2##*/}.provision-new" "$2"
}

# Takes our file $1 away. One that it replaced comes back, and folders of ours go once they are empty.
remove_file() {
    if owns replaced "$1" && { [ -e "$RECORDS/originals$1" ] || [ -L "$RECORDS/originals$1" ]; }; then
        swap_in "$RECORDS/originals$1" "$1"
        relabel "$1"
    else
        rm -f -- "$1"
    fi
    grep -vxF -e "file $1" -e "replaced $1" "$RECORDS/manifest" >"$RECORDS/manifest.new"
    sync -- "$RECORDS/manifest.new"
    mv -f -- "$RECORDS/manifest.new" "$RECORDS/manifest"
    rm -f -- "$RECORDS/originals$1" "$RECORDS/sums$1"
    # The kubelet watches the folder of its static pods.
    case $1 in *.yaml) return 0 ;; esac
    while owns directory "${1%/*}" && rmdir -- "${1%/*}" 2>/dev/null; do set -- "${1%/*}"; done
}

# Keeps the file $1 in the folder $2 as the previous $3, unless an earlier one is kept.
keep_as() {
    [ ! -e "$2/files$3" ] && [ ! -L "$2/files$3" ] || return 0
    mkdir -p -- "$2/files${3%/*}"
    cp -alf -- "$1" "$2/part" 2>/dev/null || cp -af -- "$1" "$2/part"
    mv -f -- "$2/part" "$2/files$3"
}

# To be called before the file $1 is written or removed.
keep_for_rollout() {
    { in_rollout && ! is_issued "$1" && ! grep -qsxF -- "$1" "$ROLLOUT/created"; } || return 0
    if [ -e "$1" ]; then
        keep_as "$1" "$ROLLOUT" "$1"
    elif [ ! -e "$ROLLOUT/files$1" ]; then
        printf '%s\n' "$1" >>"$ROLLOUT/created"
    fi
}

# The sums that the inputs of the stamp $1 have now.
digests_now() {
    stamp_file=$1
    shift
    while IFS= read -r stamp_line; do set -- "$@" "${stamp_line#* }"; done <"$stamp_file"
    input_digests "$@"
}

# Copies the settings that the service $1 has been found healthy with, since an edit by hand gives no notice.
keep_running() {
    running=$RECORDS/running/$1
    stamp_file=$RECORDS/stamps/$1
    shift
    while read -r sum path; do
        case $path in "$BIN_DIR"/*) continue ;; esac
        [ "$sum" = absent ] || [ ! -f "$path" ] || is_issued "$path" || set -- "$@" "$path"
    done <"$stamp_file"
    rm -rf -- "$running"
    mkdir -p -- "$running"
    [ $# = 0 ] || cp -pL --parents -- "$@" "$running"
}

# Begins a set of previous files for the service $1, which has a stamp, with those that were edited by hand.
begin_previous() {
    previous=$RECORDS/previous/$1
    rm -rf -- "$previous"
    mkdir -p -- "$previous"
    echo "$(cat /proc/sys/kernel/random/boot_id) $(start_of self)" >"$previous/since"
    cp -- "$RECORDS/stamps/$1" "$previous/stamp"
    digests_now "$previous/stamp" | grep -vxF -f "$previous/stamp" | while read -r _ path; do
        copy=$RECORDS/running/$1$path
        { [ -f "$copy" ] && grep -qxF -- "$(digest "$copy") $path" "$previous/stamp"; } || continue
        printf '%s\n' "$path" >>"$previous/edited"
        keep_as "$copy" "$previous" "$path"
    done
}

# Likewise, if any was.
keep_edited() {
    [ -f "$RECORDS/stamps/$1" ] || return 0
    ! digests_now "$RECORDS/stamps/$1" | grep -qvxF -f "$RECORDS/stamps/$1" || begin_previous "$1"
}

# The paths that the folder $1 keeps.
kept_paths() {
    [ ! -d "$1/files" ] || (cd "$1/files" && find . ! -type d | cut -c 2- | sort)
}

# Puts back what the folder $1 keeps. It stays kept, so this can be cut short and repeated.
put_back() {
    kept_paths "$1" | while IFS= read -r path; do
        target=$path
        if grep -qsxF -- "$path" "$1/edited" && ! owns_file "$path"; then
            target=$(readlink -m -- "$path")
            [ ! -f "$target" ] || [ "$(digest "$target")" = "$(digest "$1/files$path")" ] || cp -p -- "$target" "$path.rejected"
        else
            own_file "$path"
        fi
        [ "$(stat -c %d:%i -- "$1/files$path")" = "$(stat -c %d:%i -- "$target" 2>/dev/null)" ] || {
            swap_in "$1/files$path" "$target"
            # A copy has the label of our records, where a link has the file's own.
            ! grep -qsxF -- "$path" "$1/edited" || relabel "$target"
        }
    done
}

# What a probe tells of the folder $1.
describe_kept() {
    kept_paths "$1" | sed 's/^/file=/'
    [ ! -f "$1/edited" ] || while IFS= read -r path; do
        owns_file "$path" || [ ! -f "$path" ] || printf 'edited=%s\n' "$path"
    done <"$1/edited"
}
