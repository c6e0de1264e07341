#!/bin/sh
# The services, processes and files of Kubernetes, containerd and etcd that are not ours.
if [ -d /run/systemd/system ]; then
    units=$(systemctl show -p Id -p ActiveState -p UnitFileState -p FragmentPath -- kubelet.service containerd.service \
        etcd.service docker.service k3s.service k3s-agent.service rke2-server.service rke2-agent.service \
        k0scontroller.service k0sworker.service snap.microk8s.daemon-kubelite.service) || exit
    printf '%s\n\n' "$units" | while IFS='=' read -r key value; do
        case $key in
            Id) name=${value%.service} ;;
            ActiveState) state=$value ;;
            UnitFileState) boot=$value ;;
            FragmentPath) definition=$value ;;
            '')
                # A run that ended between writing our definition and loading it has taken the service over already.
                [ -z "$definition" ] || owns_file "/etc/systemd/system/$name.service" ||
                    echo "unit $name $state ${boot:-disabled} $definition"
                definition=
                ;;
        esac
    done
    # Drop-ins apply to our definition too. Those that come after we have started a service are drift.
    for name in kubelet containerd etcd; do
        [ -d /etc/systemd/system/$name.service.d ] || [ -d /run/systemd/system/$name.service.d ] ||
            [ -d /usr/lib/systemd/system/$name.service.d ] || continue
        owns service $name || grep -ls '^[[:space:]]*ExecStart[[:space:]]*=' /etc/systemd/system/$name.service.d/*.conf \
            /run/systemd/system/$name.service.d/*.conf /usr/lib/systemd/system/$name.service.d/*.conf |
            sed "s/^/override $name /"
    done
else
    for name in kubelet containerd etcd docker; do
        if status=$(LC_ALL=C initctl status $name 2>/dev/null) && ! owns_file /etc/init/$name.conf; then
            case $status in *" start/"*) state=active ;; *) state=inactive ;; esac
            boot=disabled
            ! grep -qs '^[[:space:]]*start[[:space:]]\{1,\}on' /etc/init/$name.conf /etc/init/$name.override || boot=enabled
            ! grep -qs '^[[:space:]]*manual' /etc/init/$name.conf /etc/init/$name.override || boot=disabled
            echo "unit $name $state $boot /etc/init/$name.conf"
        fi
        owns service $name || grep -lsE '^(exec|script)' /etc/init/$name.override | sed "s/^/override $name /"
    done
fi

here=
grep -sxHE 'kubelet|containerd|k3s(-server|-agent)?|rke2|k0s|kubelite' /proc/[0-9]*/comm | while IFS=/: read -r _ _ pid _ name; do
    here=${here:-$(readlink /proc/self/ns/pid /proc/self/ns/net)}
    # Not those inside containers, which have namespaces of their own.
    [ "$(readlink "/proc/$pid/ns/pid" "/proc/$pid/ns/net")" = "$here" ] || continue
    program=$(readlink "/proc/$pid/exe") || continue
    program=${program% (deleted)}
    our_process "$pid" "$program" && continue
    unit=$(unit_of "$pid")
    if owns_file "/etc/systemd/system/$unit" || owns_file "/etc/init/$unit.conf"; then continue; fi
    # A containerd that is private to another program has its own socket and data.
    if [ "$name" = containerd ]; then
        case "$program $(tr '\0' ' ' <"/proc/$pid/cmdline")" in */docker/* | */rancher/* | */k0s/* | /snap/*) continue ;; esac
    fi
    echo "process $name $pid $program"
done

for path in /etc/kubernetes/manifests/*.yaml /etc/kubernetes/admin.conf /etc/kubernetes/bootstrap-kubelet.conf \
    /var/lib/kubelet/kubeadm-flags.env /var/lib/kubelet/config.yaml /var/lib/rancher/k3s/agent \
    /var/lib/rancher/rke2/agent /var/lib/k0s; do
    [ ! -e "$path" ] || owns_file "$path" || echo "file $path"
done
