package provision.checks;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import provision.cluster.Role;
import provision.components.node.Containerd;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
import provision.host.InitSystem;
import provision.host.Observations;
import provision.host.Probe;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/** No other tool's Kubernetes, containerd or etcd runs where ours is to, or will start there at boot. */
final class ForeignServices implements Check {
    /** A product that brings its own kubelet, by the names of its services and processes. */
    private record Distribution(String name, String names, String uninstall) {}

    private static final List<Distribution> DISTRIBUTIONS = List.of(
            new Distribution("k3s", "k3s.*", "k3s-uninstall.sh, or k3s-agent-uninstall.sh"),
            new Distribution("RKE2", "rke2.*", "rke2-uninstall.sh"),
            new Distribution("k0s", "k0s.*", "k0s stop; k0s reset"),
            new Distribution("MicroK8s", ".*kubelite", "snap remove microk8s"));

    @Override
    public List<Probe<?>> probes(Site site, Machine host) {
        return List.of(Installed.probe());
    }

    @Override
    public List<Finding> judge(Site site, Machine host, Observations seen) {
        Observation<Installed> answer = seen.get(Installed.probe());
        if (!answer.isPresent()) {
            return List.of(
                    Finding.unknown("kubelet-foreign", "other tools' services could not be looked for")
                            .seen(answer.reason())
                            .fix(
                                    "fix what the message above names, or make sure yourself that no other kubelet, containerd or etcd runs there"));
        }
        Installed found = answer.known("the services").orElseThrow();
        List<Finding> findings = new ArrayList<>();
        if (host.node().runsPods()) {
            findings.addAll(kubelets(host.init(), found));
            if (findings.isEmpty() && host.record().isEmpty() && !found.files().isEmpty()) {
                findings.add(
                        Finding.warning(
                                        "installer-remains",
                                        "an earlier Kubernetes installation has left files on the host")
                                .seen(String.join("\n", found.files()))
                                .fix(
                                        "if that cluster is finished with, remove it with its own tool (kubeadm reset, k3s-uninstall.sh,"
                                                + " rke2-uninstall.sh) or move these away; then reboot, which clears its links and firewall rules"));
            }
            runtime(host, found).ifPresent(findings::add);
        }
        if (host.is(Role.ETCD)) {
            inTheWay(found, "etcd", "etcd-member-foreign", "another tool's etcd is on the host")
                    .map(finding ->
                            finding.fix("take the host out of the etcd group; or, if that etcd is finished with: "
                                    + found.removal(host.init(), "etcd")))
                    .ifPresent(findings::add);
        }
        return findings;
    }

    private static List<Finding> kubelets(InitSystem init, Installed found) {
        List<Finding> whole = DISTRIBUTIONS.stream()
                .flatMap(product -> inTheWay(
                        found,
                        product.names(),
                        "kubelet-foreign",
                        product.name() + " is on the host, with a kubelet of its own")
                        .map(finding -> finding.fix(
                                "take the host out of the inventory; or, if that cluster is finished with, run "
                                        + product.uninstall()))
                        .stream())
                .toList();
        if (!whole.isEmpty()) {
            return whole;
        }
        boolean kubeadm = Stream.concat(found.files().stream(), found.overrides().stream())
                .anyMatch(file -> file.contains("kubeadm"));
        return inTheWay(
                        found,
                        "kubelet",
                        "kubelet-foreign",
                        (kubeadm ? "kubeadm's" : "another tool's") + " kubelet is on the host")
                .map(finding -> finding.fix("take the host out of the inventory; or, if its cluster is finished with: "
                        + (kubeadm ? "kubeadm reset; " : "") + found.removal(init, "kubelet")))
                .stream()
                .toList();
    }

    private static Optional<Finding> runtime(Machine host, Installed found) {
        List<String> dockers =
                host.facts().init().equals("systemd") ? List.of("docker.socket", "docker") : List.of("docker");
        String names = Containerd.NAME;
        boolean docker = !found.services("docker").isEmpty();
        // Only the service itself is replaced by ours: a drop-in or a stray process would outlast that.
        boolean replaceable =
                found.dropIns(names).isEmpty() && !found.services(names).isEmpty();
        return inTheWay(
                        found,
                        names,
                        "runtime-foreign",
                        (docker ? "Docker's" : "another tool's") + " containerd is on the host")
                .map(finding -> finding.fix("if nothing there needs it: "
                        + (docker ? host.init().disableCommand(dockers) + "; " : "") + found.removal(host.init(), names)
                        + (replaceable
                                ? ". Or pass --skip-check runtime-foreign, and `up` replaces its service and configuration, and restarts it"
                                : "")));
    }

    private static Optional<Finding> inTheWay(Installed found, String names, String id, String headline) {
        List<String> evidence = found.evidence(names);
        return evidence.isEmpty()
                ? Optional.empty()
                : Optional.of(Finding.error(id, headline).seen(String.join("\n", evidence)));
    }
}
