package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.testcontainers.utility.MountableFile;
import org.yaml.snakeyaml.Yaml;

/** Stand-ins for other distributions, made of Debian's packages. Where a finding gives advice, it is followed. */
class DistributionsIT {
    private static final String FORWARDING =
            "cat /proc/sys/net/ipv4/ip_forward /proc/sys/net/bridge/bridge-nf-call-iptables";

    private static String script(String name, String... arguments) {
        return Completed.run(Stream.concat(Stream.of(Lab.ROOT.resolve(name).toString()), Stream.of(arguments))
                        .toList())
                .output();
    }

    private static Run.FindingEvent only(Run run, String id) {
        assertThat(run.findings(id)).as("%s", run.process()).hasSize(1);
        return run.findings(id).get(0);
    }

    /** The lines of a fix below its first. */
    private static String listed(Run.FindingEvent finding) {
        return finding.fix().lines().skip(1).collect(Collectors.joining("\n"));
    }

    private static void addDebs(LabHost host) {
        host.container().copyFileToContainer(MountableFile.forHostPath(script("lab/debs")), "/srv/debs");
        host.run("rm -f /etc/apt/sources.list.d/*; echo 'deb [trusted=yes] file:/srv/debs ./' >/etc/apt/sources.list");
    }

    @Test
    void theLinesOfOneFindingMendAHostLikeRocky() {
        try (Lab lab = Lab.start(2)) {
            LabHost host = lab.host("node2");
            addDebs(host);
            host.run("""
                    apt-get -q update
                    DEBIAN_FRONTEND=noninteractive apt-get -qy install --no-install-recommends firewalld
                    systemctl start firewalld
                    # It is still loading, and dies if a program that it has found goes away meanwhile.
                    timeout 60 sh -c 'until firewall-cmd --state; do sleep 0.5; done'
                    dpkg --purge --force-depends iptables
                    ln -sf bash /usr/bin/sh
                    """);
            LabInventory inventory = lab.inventory();

            Run refused = inventory.provision("preflight").exited(3);
            refused.found("tool-missing", "node2", "iptables").found("firewall-closed", "node2", "10250/tcp");
            Map<String, Object> lines = new Yaml().load(listed(only(refused, "inventory-lines")));
            assertThat(lines).containsOnlyKeys("install_packages", "manage_firewall");

            assertThat(inventory.provisionAsText("preflight").toString()).contains("info[inventory-lines]");

            lines.forEach(inventory::set);
            assertThat(inventory
                            .provision("up", "--stage", "prepare")
                            .succeeded()
                            .findings("inventory-lines"))
                    .isEmpty();
            assertThat(host.run("iptables --version; firewall-cmd --list-ports"))
                    .contains("nf_tables", "10250/tcp");
        }
    }

    @Test
    void aptsOwnLockIsWaitedForAndForwardingOutlastsTheHostsOwnFiles() {
        try (Lab lab = Lab.start(1)) {
            LabHost host = lab.host("node1");
            addDebs(host);
            // A real apt-get holds the lists' lock, in a hook, until ours has run into it.
            host.run("""
                    dpkg --purge --force-depends iptables
                    echo 'net.ipv4.ip_forward = 0' >/etc/sysctl.d/zzz-hardening.conf
                    echo 'net.bridge.bridge-nf-call-iptables = 0' >>/etc/sysctl.conf
                    echo 'until grep -qs "^package iptables" /var/lib/provision/manifest; do sleep 0.2; done; sleep 5' >/srv/hold
                    systemd-run --quiet apt-get -o APT::Update::Pre-Invoke::='touch /srv/held; sh /srv/hold' update
                    until [ -e /srv/held ]; do sleep 0.1; done
                    """);
            assertThat(host.attempt("apt-get update").stderr()).contains("Could not get lock");
            LabInventory inventory = lab.inventory().set("install_packages", true);

            Run run = inventory.provision("up", "--stage", "prepare").succeeded();
            assertThat(host.run("iptables --version")).contains("nf_tables");
            run.found("sysctl-overridden", "node1", "zzz-hardening.conf:1")
                    .found("sysctl-overridden", "node1", "/etc/sysctl.conf:");

            host.run("""
                    DEBIAN_FRONTEND=noninteractive apt-get -qy install --no-install-recommends ufw
                    echo net/ipv4/ip_forward=0 >>/etc/ufw/sysctl.conf
                    ufw allow 22/tcp; ufw --force enable
                    """);
            assertThat(host.run(FORWARDING)).startsWith("0");
            host.reboot();
            host.run("systemctl is-system-running --wait || true; systemctl is-active ufw");
            assertThat(host.run(FORWARDING)).isEqualTo("1\n1");

            inventory.provision("reset", "--yes").succeeded();
            assertThat(host.run("find /etc/systemd -name '*provision*' -o -name 'ufw.service.wants'"))
                    .isEmpty();
        }
    }

    @Test
    void aServiceIsStartedAndRemovedWithRustsCoreutilsAndSudo() {
        try (Lab lab = Lab.start(1, Map.of("node1", script("lab/stand-in", "ubuntu")))) {
            LabHost host = lab.host("node1");
            assertThat(host.run("readlink -f /usr/bin/date; sudo --version 2>&1"))
                    .contains("/coreutils", "sudo-rs");
            LabInventory inventory = lab.inventory().set("ansible_user", "ops");

            Run run = inventory
                    .provision("up", "--stage", "prepare,binaries,runtime")
                    .succeeded();

            assertThat(run.findings()).noneMatch(finding -> finding.severity().equals("unknown"));
            assertThat(host.serviceStarts()).containsOnlyKeys("containerd");
            inventory.provision("reset", "--yes").succeeded();
            assertThat(host.serviceStarts()).isEmpty();
            assertThat(host.run("ls -A /usr/local/bin")).isEmpty();
        }
    }

    @Test
    void theAdviceWorksWithAReadOnlyUsrAndANoexecVar() {
        try (Lab lab = Lab.start(1)) {
            LabHost host = lab.host("node1");
            host.run("""
                    mv /usr/bin/find /usr/bin/xargs /srv
                    mount --bind /usr /usr; mount -o remount,bind,ro /usr
                    umount /var/lib/kubelet /var/lib/containerd
                    mount -t tmpfs -o noexec,size=8g,mode=755 hardened /var/lib
                    """);
            LabInventory inventory = lab.inventory().set("install_packages", true);

            Run refused = inventory.provision("preflight").exited(3);

            refused.found("tool-missing", "node1", "find, xargs");
            assertThat(only(refused, "tool-missing").fix()).contains("image").doesNotContain("apt-get");
            assertThat(only(refused, "folder-read-only").fix())
                    .contains("bin_dir: /opt/bin")
                    .doesNotContain("remount");
            host.run(listed(only(refused, "folder-noexec")));
            host.run("cp /usr/bin/true /var/lib/kubelet; /var/lib/kubelet/true; rm /var/lib/kubelet/true");
            host.run("mount -o remount,bind,rw /usr; mv /srv/find /srv/xargs /usr/bin; mount -o remount,bind,ro /usr");
            assertThat(inventory
                            .set("bin_dir", "/opt/bin")
                            .provision("up", "--stage", "prepare")
                            .succeeded()
                            .alarms())
                    .noneMatch(finding -> finding.id().matches("folder-.*|tool-.*"));
        }
    }

    @Tag("slow")
    @Test
    void aRealKernelNamesMissingModulesAndConfinesPodsUnderSelinuxAndFapolicyd() {
        try (Lab lab = Lab.start(0)) {
            LabVm vm = new LabVm(lab, script("lab/vm", "up", lab.name(), "hardened"));
            LabInventory inventory = lab.inventory()
                    .setOn(LabVm.NAME, "ansible_host", vm.address())
                    .group("kube_control_plane", LabVm.NAME)
                    .group("kube_node", LabVm.NAME);
            vm.run("""
                    set -e
                    mv "$(modinfo -n xt_statistic)" /root; depmod
                    cd /usr/share/fapolicyd/sample-rules
                    mkdir -p /etc/fapolicyd/rules.d
                    cp 10-* 20-* 30-* 4[012]-* 7[02]-* 9[05]-* /etc/fapolicyd/rules.d
                    systemctl start fapolicyd
                    """);

            Run refused = inventory.provision("preflight").exited(3);
            refused.found("kernel-module", LabVm.NAME, "xt_statistic")
                    .found("selinux-enforcing", LabVm.NAME, "Enforcing");
            vm.run(
                    "echo '" + listed(only(refused, "fapolicyd-denies"))
                            + "' >/etc/fapolicyd/rules.d/25-provision.rules"
                            + " && systemctl restart fapolicyd && cp /root/xt_statistic.* /lib/modules/$(uname -r)/kernel && depmod");

            inventory
                    .set("preinstall_selinux_state", "enforcing")
                    .provision("up", "--stage", "prepare,binaries,runtime")
                    .succeeded();
            // An emulated machine is too slow for a control plane as well, so the kubelet runs alone.
            vm.run("""
                    mkdir /srv/pods
                    echo '{"cniVersion": "0.4.0", "name": "alone", "plugins": [{"type": "bridge",
                      "ipam": {"type": "host-local", "subnet": "10.244.0.0/24"}}]}' >/etc/cni/net.d/alone.conflist
                    printf '%s\\n' --- '{apiVersion: kubelet.config.k8s.io/v1beta1, kind: KubeletConfiguration, staticPodPath: /srv/pods,
                      failSwapOn: false, cgroupDriver: systemd, enableServer: false,
                      authentication: {webhook: {enabled: false}}, authorization: {mode: AlwaysAllow}}' >/srv/kubelet.yaml
                    echo '{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}, "spec": {
                      "containers": [{"name": "a", "image": "lab.invalid/busybox:1.37.0", "imagePullPolicy": "Never",
                      "command": ["cat", "/proc/self/attr/current"]}]}}' >/srv/pods/a.json
                    systemd-run --quiet /usr/local/bin/kubelet --config /srv/kubelet.yaml
                    """);
            Await.until(
                    "a pod prints its own label",
                    Duration.ofMinutes(4),
                    () -> assertThat(vm.run("cat /var/log/pods/*/a/*.log")).contains(":container_t:s0:c"));
            assertThat(vm.run("getenforce")).isEqualTo("Enforcing");
        }
    }

    @Tag("slow")
    @Test
    void dnfAndZypperInstallAndResetRemoves() {
        String image = script("lab/stand-in", "rpm");
        try (Lab lab = Lab.start(2, Map.of("node1", image, "node2", image))) {
            lab.hosts().forEach(host -> host.run("""
                    mkdir -p /srv/rpms /etc/yum.repos.d /etc/zypp/repos.d /etc/rpm
                    echo "%_dbpath /var/lib/rpm" >/etc/rpm/macros
                    printf '%s\\n' 'Name: findutils' 'Version: 1' 'Release: 1' 'Summary: find' 'License: GPL' 'AutoReqProv: no' \\
                      %description find %install 'install -D -t %{buildroot}/usr/bin /usr/bin/find /usr/bin/xargs' \\
                      %files /usr/bin/find /usr/bin/xargs >/srv/spec
                    rpmbuild --quiet -bb --define '_rpmdir /srv/rpms' --define '__os_install_post %{nil}' /srv/spec
                    createrepo_c /srv/rpms
                    printf '[lab]\\nname=lab\\nbaseurl=file:///srv/rpms\\ngpgcheck=0\\n' | tee /etc/{yum.repos.d,zypp/repos.d}/lab.repo
                    rm /usr/bin/find /usr/bin/xargs
                    """));
            lab.host("node2").run("rm -f /usr/bin/dnf /usr/bin/yum");
            LabInventory inventory = lab.inventory();

            assertThat(inventory.provision("preflight").exited(3).findings("tool-missing"))
                    .extracting(Run.FindingEvent::fix)
                    .satisfiesExactly(
                            fix -> assertThat(fix).endsWith("dnf install findutils"),
                            fix -> assertThat(fix).endsWith("zypper install findutils"));

            inventory
                    .set("install_packages", true)
                    .provision("up", "--stage", "prepare")
                    .succeeded();
            lab.hosts()
                    .forEach(host ->
                            assertThat(host.run("rpm -qf /usr/bin/xargs")).startsWith("findutils-1"));
            inventory.provision("reset", "--yes").succeeded();
            lab.hosts().forEach(host -> assertThat(host.run("rpm -qa")).isEmpty());
        }
    }
}
