#!/bin/sh
# The files that we installed, the originals of those that we replaced, and our folders if nothing else is in them.
entries file | while IFS= read -r path; do
    case $path in "$RECORDS"/*) continue ;; esac
    for file in "$path" "${path%/*}/.${path##*/}.provision-new"; do
        { present "$file" && { [ -L "$file" ] || [ ! -d "$file" ]; } } || continue
        if listing; then printf '%s\n' "$file"; else rm -f -- "$file"; fi
    done
    case $path in /etc/init/*.conf) listing || rm -f -- "${path%.conf}.override" ;; esac
done

entries replaced | while IFS= read -r path; do
    case $path in "$RECORDS"/*) continue ;; esac
    staged=${path%/*}/.${path##*/}.provision-new
    if ! present "$RECORDS/originals$path"; then
        ! listing || printf '%s\n' "!$path, whose original is missing from $RECORDS/originals"
    elif listing; then
        printf '%s\n' "$path (the original is put back)"
    else
        mkdir -p -- "${path%/*}/"
        rm -f -- "$staged"
        cp -a -- "$RECORDS/originals$path" "$staged"
        [ -L "$staged" ] || sync -- "$staged"
        mv -fT -- "$staged" "$path"
        relabel "$path"
        disown_entry replaced "$path"
    fi
done

entries access | while read -r bits owner path; do
    { [ -e "$path" ] && [ "$(stat -L -c '%a %u:%g' -- "$path")" != "$bits $owner" ]; } || continue
    if listing; then
        printf '%s\n' "$path (mode $bits and owner $owner are put back)"
    else
        chown -- "$owner" "$path"
        # With five digits chmod clears a folder's set-ID bits too.
        chmod -- "0000$bits" "$path"
    fi
done

entries directory | sort -r | while IFS= read -r folder; do
    case $folder/ in "$RECORDS"/*) continue ;; esac
    { [ -d "$folder" ] && [ ! -L "$folder" ]; } || continue
    if ! listing; then
        rmdir -- "$folder" 2>/dev/null || true
    elif [ -z "$(ls -A -- "$folder")" ] && [ -z "$(mounts_matching "$(escaped "$(real_path "$folder")")/")" ]; then
        printf '%s\n' "$folder/"
    elif [ "$MODE" = check ] && [ "$folder" != /run/netns ]; then
        printf '%s\n' "!$folder, which holds files that are not ours"
    fi
done

listing && exit 0
if [ -d /run/systemd/system ]; then systemctl daemon-reload; else initctl reload-configuration; fi
