#!/bin/sh
# What takes a pod network off a host. Like the scripts that follow reset-library, these list unless they are to remove.
# shellcheck disable=SC2034 # read by the scripts that follow
POLICY_COMMENT='--comment "(kube-router netpol|rule to explicitly ACCEPT traffic that comply)' POLICY_SETS='^(inet6:)?(KUBE-(SRC|DST)-|kube-router-)'

# Turns the output of iptables-save into the input for iptables-restore that takes out the chains that match $1,
# and the rules that match $2. Podman shares the CNI plugins' chains, so of those only the ones go that such a rule leads
# to. With $3 the common ones go too, once nothing uses them.
removals() {
    CHAINS=$1 RULES=$2 COMMON=${3:-} awk '
    function ours(chain) { return chain ~ ENVIRON["CHAINS"] || chain in doomed }
    /^\*/ { table = $0; chains = rules = others = 0; split("", doomed) }
    /^:/ { chain[++chains] = substr($1, 2) }
    /^-A / {
        rule[++rules] = $0
        home[rules] = $2
        bare = $0
        gsub(/\\./, "", bare)
        gsub(/"[^"]*"/, "", bare)
        target[rules] = match(bare, / -[jg] [^ ]+/) ? substr(bare, RSTART + 4, RLENGTH - 4) : ""
        marked[rules] = ENVIRON["RULES"] != "" && $0 ~ ENVIRON["RULES"]
        if (marked[rules] && target[rules] ~ /^CNI-(DN-)?[0-9a-f]+$/) doomed[target[rules]] = 1
        if ($2 == "CNI-HOSTPORT-DNAT" && !marked[rules]) others = 1
    }
    /^COMMIT/ {
        if (!others && ENVIRON["COMMON"] != "") doomed["CNI-HOSTPORT-DNAT"] = doomed["CNI-HOSTPORT-SETMARK"] = doomed["CNI-HOSTPORT-MASQ"] = 1
        out = ""
        for (i = 1; i <= rules; i++)
            if (!ours(home[i]) && (marked[i] || ours(target[i]))) out = out "-D" substr(rule[i], 3) "\n"
        for (i = 1; i <= chains; i++) if (ours(chain[i])) out = out "-F " chain[i] "\n"
        for (i = 1; i <= chains; i++) if (ours(chain[i])) out = out "-X " chain[i] "\n"
        if (out != "") print table "\n" out "COMMIT"
    }'
}

# In both of the back ends of iptables.
drop_rules() {
    for family in ip ip6; do
        tools=
        for tool in ${family}tables-nft ${family}tables-legacy; do
            ! command -v "$tool-save" >/dev/null || tools="$tools $tool"
        done
        # Where the plain name is the only legacy one, it stands beside the other.
        if command -v ${family}tables-save >/dev/null; then
            case "$(${family}tables --version 2>/dev/null)|$tools" in
            *nf_tables*"|"*-nft* | *"|"*-legacy*) ;;
            *) tools="$tools ${family}tables" ;;
            esac
        fi
        for tool in $tools; do
            # Asking would load the legacy modules. A back end that the kernel lacks holds no rules.
            case $tool in *-legacy) grep -qs . /proc/net/${family}_tables_names || continue ;; esac
            script=$("$tool-save" 2>/dev/null | removals "$@")
            [ -n "$script" ] || continue
            if listing; then
                printf '%s\n' "$script" | awk -v tool="$tool" '/^\*/ { table = substr($0, 2) }
                    /^-D/ { print tool, table, "rule" substr($0, 3) } /^-X/ { print tool, table, "chain", $2 }'
            else
                # Older versions cannot wait for the lock.
                printf '%s\n' "$script" | "$tool-restore" --wait --noflush 2>/dev/null ||
                    "$tool-save" | removals "$@" | "$tool-restore" --noflush
            fi
        done
    done
}

# A host without ipset keeps them until it boots, and no rule uses them.
drop_sets() {
    command -v ipset >/dev/null || return 0
    ipset list -name 2>/dev/null | grep -E "$1" | while read -r name; do
        if listing; then echo "ipset $name"; else ipset destroy "$name" || true; fi
    done
}

drop_links() {
    ip -o link show | sed 's/^[0-9]*: \([^:@]*\).*/\1/' | grep -E "$1" | while read -r link; do
        if listing; then echo "link $link"; else ip link delete "$link" 2>/dev/null || true; fi
    done
}

# A mount is named before the folder that holds it. Nothing within it is touched.
drop_paths() {
    for path; do
        present "$path" || continue
        if listing; then
            echo "$path"
        else
            while umount -l "$path" 2>/dev/null; do :; done
            rm -rf --one-file-system -- "$path"
        fi
    done
}
