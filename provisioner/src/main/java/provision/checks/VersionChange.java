package provision.checks;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import provision.components.node.Containerd;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
import provision.host.HostRecord;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Version;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/** Refuses another minor version than the one that a host runs, which is the job of {@code upgrade}, and names an older one. */
public final class VersionChange implements Check {
    /** On a host from an upgrade's backup to its end. */
    public static final String UNFINISHED_UPGRADE = HostRecord.FOLDER + "/upgrading";

    private static final List<String> VERSIONED = List.of("etcd", "kube-apiserver", "kubelet", Containerd.NAME);

    /** Any version of these can follow any other. */
    private static final List<String> FREE = List.of("runc", "flanneld");

    @Override
    public boolean inStatus() {
        return true;
    }

    @Override
    public List<Probe<?>> probes(Site site, Machine host) {
        if (host.record().isEmpty()) {
            return List.of();
        }
        List<Probe<?>> probes = new ArrayList<>(List.of(data(host), Probe.exists(UNFINISHED_UPGRADE)));
        VERSIONED.forEach(name -> probes.addAll(List.of(version(site, host, name), defined(host, name))));
        FREE.stream().filter(site.binaries(host)::contains).forEach(name -> probes.add(version(site, host, name)));
        return probes;
    }

    @Override
    public List<Finding> judge(Site site, Machine host, Observations seen) {
        if (host.record().isEmpty()) {
            return List.of();
        }
        List<Finding> refusals = Stream.concat(
                        VERSIONED.stream()
                                .filter(name -> !seen.get(defined(host, name)).isAbsent())
                                .filter(name -> !name.equals("etcd")
                                        || !seen.get(data(host)).isAbsent())
                                .flatMap(name -> minorChange(site, host, name, seen.get(version(site, host, name)))
                                        .or(() -> older(site, host, name, seen))
                                        .stream()),
                        FREE.stream()
                                .filter(name ->
                                        host.facts().served().contains(name.equals("runc") ? Containerd.NAME : name))
                                .flatMap(name -> older(site, host, name, seen).stream()))
                .toList();
        if (!seen.get(Probe.exists(UNFINISHED_UPGRADE)).isPresent()) {
            return refusals;
        }
        Finding unfinished = Finding.warning("upgrade-unfinished", "an upgrade has begun and has not ended")
                .seen(UNFINISHED_UPGRADE + " exists")
                .fix("run `provision upgrade` again: `up` does not uncordon a node that it left drained")
                .then("provision upgrade");
        return Stream.concat(
                        Stream.of(unfinished),
                        refusals.stream()
                                .map(refusal -> "provision upgrade".equals(refusal.then())
                                        ? refusal.fix("run `provision upgrade` again, to finish the one that has begun")
                                        : refusal))
                .toList();
    }

    private static Optional<Finding> older(Site site, Machine host, String name, Observations seen) {
        Optional<Version> offered =
                site.version(name, host).filter(any -> site.binaries(host).contains(name));
        return offered.flatMap(wanted -> seen.get(version(site, host, name))
                .ignoringUnknown()
                .flatMap(Version::find)
                .filter(running -> running.compareTo(wanted) > 0)
                .map(running -> Finding.warning(
                                "version-older", name + " would go back from " + running + " to " + wanted)
                        .seen("the host has " + running + "; " + variable(site, host, name) + " has " + wanted)
                        .from(site.cluster().origin(variable(site, host, name)))
                        .fix("this may be an older inventory: use the current one, or point "
                                + variable(site, host, name) + " at " + running + ". `up` asks before it goes back")));
    }

    private static String variable(Site site, Machine host, String name) {
        return site.artifacts().release(name, host.facts().arch()).isEmpty()
                ? "artifacts_dir"
                : ReleaseInUse.holding(name).variable();
    }

    private static Optional<Finding> minorChange(Site site, Machine host, String name, Observation<String> answer) {
        Optional<Version> running = answer.ignoringUnknown().flatMap(Version::find);
        Optional<Version> offered = site.binaries(host).contains(name) ? site.version(name, host) : Optional.empty();
        if (running.isEmpty() && offered.isPresent()) {
            return Optional.of(Finding.unknown(
                            "version-change", "could not find out which version of " + name + " the host has")
                    .seen(answer.fold(text -> text, why -> why))
                    .fix("`up` installs " + offered.get() + ": make sure that the cluster runs that minor version"));
        }
        if (running.isEmpty() || offered.isEmpty() || running.get().sameMinor(offered.get())) {
            return Optional.empty();
        }
        boolean downloaded = site.artifacts().release(name, host.facts().arch()).isPresent();
        String variable = variable(site, host, name);
        String back = "point " + variable + " at " + running.get().branch();
        Finding refusal = Finding.error("version-change", "`up` does not move " + name + " to another minor version")
                .seen("the host has " + running.get() + "; "
                        + (downloaded && !site.cluster().versions().containsKey(variable)
                                ? "the cluster is going to "
                                : variable + " has ")
                        + offered.get())
                .from(site.cluster().origin(variable));
        return Optional.of(
                offered.get().compareTo(running.get()) > 0 || name.equals(Containerd.NAME)
                        ? refusal.fix("run `provision upgrade`, which checks skew, takes a backup and drains nodes; or "
                                        + back)
                                .then("provision upgrade")
                        : refusal.fix(back + "; `provision upgrade` does not go back either, and the only way is"
                                + " `provision restore`, with a backup from before the upgrade"));
    }

    private static Probe<String> data(Machine host) {
        return Probe.exists(host.record()
                        .map(record -> record.settings().get("etcd_data_dir"))
                        .orElse(host.node().etcdDataDir())
                + "/member");
    }

    private static Probe<String> defined(Machine host, String service) {
        return Probe.exists(host.init().definitionPath(service));
    }

    /** A binary that is the very one on offer need not be started to tell. */
    private static Probe<String> version(Site site, Machine host, String name) {
        List<String> arguments = new ArrayList<>(List.of(name));
        try {
            site.binary(name, host)
                    .filter(offered -> site.binaries(host).contains(name))
                    .ifPresent(offered -> offered.version()
                            .ifPresent(version -> arguments.addAll(List.of(offered.sha256(), version))));
        } catch (Failure unreadable) {
            // The checks of the binaries report it.
        }
        return Probe.text(Script.of("version", arguments));
    }
}
