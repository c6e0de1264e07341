#!/bin/sh
# The packet-filter rules of Kubernetes and the pod network, in both of iptables' back ends and in nftables.
owns service kubelet || owns service kube-proxy || exit 0

# Turns the output of iptables-save into the input for iptables-restore that takes ours out. Podman shares the CNI
# plugins' chains, so of those only the ones that serve the network cbr0 go, and the common ones once nothing uses them.
removals() {
    awk '
    function ours(chain) { return chain ~ /^(KUBE|FLANNEL)-/ || chain in doomed }
    /^\*/ { table = $0; chains = rules = others = 0; split("", doomed) }
    /^:/ { chain[++chains] = substr($1, 2) }
    /^-A / {
        rule[++rules] = $0
        home[rules] = $2
        bare = $0
        gsub(/\\./, "", bare)
        gsub(/"[^"]*"/, "", bare)
        target[rules] = match(bare, / -[jg] [^ ]+/) ? substr(bare, RSTART + 4, RLENGTH - 4) : ""
        marked[rules] = /--comment "?pod-routes"? / || /--comment "flanneld (masq|forward)"/ || index($0, "name: \\\"cbr0\\\"")
        if (marked[rules] && target[rules] ~ /^CNI-(DN-)?[0-9a-f]+$/) doomed[target[rules]] = 1
        if ($2 == "CNI-HOSTPORT-DNAT" && !marked[rules]) others = 1
    }
    /^COMMIT/ {
        if (!others) doomed["CNI-HOSTPORT-DNAT"] = doomed["CNI-HOSTPORT-SETMARK"] = doomed["CNI-HOSTPORT-MASQ"] = 1
        out = ""
        for (i = 1; i <= rules; i++)
            if (!ours(home[i]) && (marked[i] || ours(target[i]))) out = out "-D" substr(rule[i], 3) "\n"
        for (i = 1; i <= chains; i++) if (ours(chain[i])) out = out "-F " chain[i] "\n"
        for (i = 1; i <= chains; i++) if (ours(chain[i])) out = out "-X " chain[i] "\n"
        if (out != "") print table "\n" out "COMMIT"
    }'
}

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
        script=$("$tool-save" 2>/dev/null | removals)
        [ -n "$script" ] || continue
        if listing; then
            printf '%s\n' "$script" | awk -v tool="$tool" '/^\*/ { table = substr($0, 2) }
                /^-D/ { print tool, table, "rule" substr($0, 3) } /^-X/ { print tool, table, "chain", $2 }'
        else
            # Older versions cannot wait for the lock.
            printf '%s\n' "$script" | "$tool-restore" --wait --noflush 2>/dev/null ||
                "$tool-save" | removals | "$tool-restore" --noflush
        fi
    done
done

command -v nft >/dev/null || exit 0
nft list tables 2>/dev/null | grep -E '^table ip6? (kube-proxy|flannel-ipv[46])$' | while read -r _ family name; do
    if listing; then echo "nftables table $family $name"; else nft delete table "$family" "$name"; fi
done
