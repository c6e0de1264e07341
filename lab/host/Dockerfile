ARG BASE
FROM $BASE

# The masked units would reach the machine's kernel, its console or the internet.
RUN rm -f /etc/ssh/ssh_host_* /var/lib/dbus/machine-id /etc/resolv.conf.* \
    && : >/etc/machine-id \
    && useradd --create-home --shell /bin/bash ops \
    && echo 'ops ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/ops \
    && chmod 440 /etc/sudoers.d/ops \
    && echo 'ReadKMsg=no' >>/etc/systemd/journald.conf \
    && systemctl mask systemd-binfmt.service proc-sys-fs-binfmt_misc.automount systemd-pstore.service \
        systemd-journald-audit.socket sys-kernel-config.mount sys-kernel-debug.mount sys-kernel-tracing.mount \
        getty.target apt-daily.timer apt-daily-upgrade.timer dpkg-db-backup.timer e2scrub_all.timer \
        e2scrub_reap.service fstrim.timer

COPY boot /usr/lib/lab/boot
ENV container=docker
# An overlay cannot be stacked on the container's own.
VOLUME ["/var/lib/containerd", "/var/lib/kubelet"]
STOPSIGNAL SIGRTMIN+3
ENTRYPOINT ["/bin/sh", "/usr/lib/lab/boot"]
