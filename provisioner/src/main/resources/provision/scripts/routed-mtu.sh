# shellcheck shell=sh
# Cilium gives a pod a /32, and lowers the MTU of its route, which busybox cannot show. There a long page stands for the ping.
routed_mtu_holds() {
    ip -4 address show eth0 | grep -q '/32 ' && { timeout 2 wget -Y off -qO /dev/null "http://$1/long"; } 2>/dev/null
}
