package provision.checks;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import provision.cluster.Component;
import provision.components.node.Containerd;
import provision.components.node.Kubelet;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
import provision.host.HostRecord;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/** The runtime serves CRI, with the kubelet's cgroup driver. */
final class RuntimeSettings implements Check {
    private static final String CRI = "runtime-cri-disabled";
    private static final String DRIVER = "runtime-cgroup-driver";
    private static final Pattern CRI_OFF = Pattern.compile(
            "(?m)^\\s*disabled_plugins\\s*=\\s*\\[[^]]*[\"'](cri|io\\.containerd\\.(grpc\\.v1\\.cri|cri\\.v1\\.runtime))[\"'][^]]*]");
    private static final Pattern SYSTEMD_CGROUP = Pattern.compile("(?m)^\\s*SystemdCgroup\\s*=\\s*(true|false)");

    @Override
    public List<Probe<?>> probes(Site site, Machine host) {
        return host.node().runsPods() ? List.of(configuration()) : List.of();
    }

    /** Absent also when the file is ours, whose edits are drift that `up` undoes. */
    private static Probe<String> configuration() {
        return Probe.text(Script.of("foreign-runtime-config", Containerd.CONFIG));
    }

    @Override
    public List<Finding> judge(Site site, Machine host, Observations seen) {
        if (!host.node().runsPods()) {
            return List.of();
        }
        List<Finding> findings = new ArrayList<>();
        kubelet(site, host).ifPresent(findings::add);
        Observation<String> answer = seen.get(configuration());
        if (answer.isUnknown()) {
            findings.add(Finding.unknown(CRI, "containerd's configuration could not be read")
                    .seen(answer.reason())
                    .fix("make " + Containerd.CONFIG + " a readable file, or move it away"));
        }
        // Warnings, since our file takes this one's place. A containerd that is using it is an error of its own.
        String fix =
                "nothing, unless another tool writes this file again: `up` replaces it, and keeps the original under "
                        + HostRecord.FOLDER + "/originals";
        String text = answer.ignoringUnknown().orElse("");
        Matcher off = CRI_OFF.matcher(text);
        if (off.find()) {
            findings.add(
                    Finding.warning(CRI, "the host's containerd configuration turns CRI off, which the kubelet needs")
                            .seen(Containerd.CONFIG + ": " + off.group().strip().replaceAll("\\s+", " "))
                            .fix(fix));
        }
        Matcher systemd = SYSTEMD_CGROUP.matcher(text);
        String wanted = host.init().cgroupDriver();
        if (systemd.find() && systemd.group(1).equals("true") != wanted.equals("systemd")) {
            findings.add(Finding.warning(
                            DRIVER, "the host's containerd configuration has another cgroup driver than the kubelet")
                    .seen(Containerd.CONFIG + ": " + systemd.group().strip() + "; the kubelet will use " + wanted)
                    .fix(fix));
        }
        return findings;
    }

    private static Optional<Finding> kubelet(Site site, Machine host) {
        String runtime = host.init().cgroupDriver();
        Optional<String> flag = Kubelet.DAEMON.flag(site, host, "cgroup-driver");
        String kubelet = flag.orElse(String.valueOf(host.node().kubeletConfig().getOrDefault("cgroupDriver", runtime)));
        // From these versions on the kubelet asks the runtime, and ignores its own setting.
        boolean asks = site.version("kubelet", host)
                        .filter(version -> version.atLeast(1, 31))
                        .isPresent()
                && site.version(Containerd.NAME, host)
                        .filter(version -> version.atLeast(2, 0))
                        .isPresent();
        if (kubelet.equals(runtime) || asks) {
            return Optional.empty();
        }
        String variable = flag.isPresent() ? Component.KUBELET.variable() : "kubelet_config";
        return Optional.of(Finding.error(DRIVER, "the kubelet and containerd would use different cgroup drivers")
                .seen(variable + " gives the kubelet " + kubelet + "; containerd uses " + runtime + " under "
                        + host.facts().init())
                .from(host.node().origin(variable))
                .fix("remove " + (flag.isPresent() ? "--cgroup-driver" : "cgroupDriver") + " from " + variable));
    }
}
