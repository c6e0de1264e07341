#!/bin/sh
# From a test pod to a node's port, or to the Service where the values have given the ports up.
way=$(kube get pods --namespace=traefik --field-selector=status.phase=Running --output='jsonpath={range .items[*]}{.status.hostIP}:{..ports[?(@.name=="web")].hostPort}{"\n"}{end}' | grep -m 1 ':[0-9]')
[ -n "$way" ] || way=$(kube get service traefik --namespace=traefik --output='jsonpath={.spec.clusterIP}:{.spec.ports[?(@.name=="web")].port}') || exit
kinds=ingress
! kube get gateway traefik-gateway --namespace=traefik --output='jsonpath={..from}' 2>/dev/null | grep -q All || kinds='ingress gateway'
for kind in $kinds; do
    answer=$(kube exec --namespace=kube-system "$1-0" -- timeout 4 wget -Y off -SqO- --header "Host: $kind.$1.invalid" "http://$way/hostname" 2>&1)
    case $answer in
    *"$1-0"*) ;;
    *HTTP/1.?" 30"[1278]*) echo "Traefik redirects plain HTTP" && exit 0 ;;
    *) echo "for the host name of a route ($kind), $way says: $(echo "${answer:-nothing}" | head -n 1)" >&2 && exit 1 ;;
    esac
done
