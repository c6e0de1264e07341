package provision.backup;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import provision.cluster.Component;
import provision.cluster.Role;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Version;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/** The inventory's settings and versions are those that the backup's data can run with. */
record BackupFit(Supplier<Contents> backup) implements Check {
    private Contents contents() {
        return backup.get();
    }

    @Override
    public List<Probe<?>> probes(Site site, Machine host) {
        return List.of(installed(Component.ETCD), installed(Component.APISERVER));
    }

    private static Probe<String> installed(Component component) {
        return Probe.text(Script.of("run", component.binary(), "--version"));
    }

    @Override
    public List<Finding> judge(Site site, Machine host, Observations seen) {
        List<Finding> findings = new ArrayList<>();
        if (host.is(Role.CONTROL_PLANE)) {
            version(site, host, seen, Component.APISERVER, contents().kubernetes())
                    .ifPresent(findings::add);
            findings.addAll(OwnKeys.lacking(contents(), host));
        }
        if (host.is(Role.ETCD)) {
            version(site, host, seen, Component.ETCD, contents().etcd()).ifPresent(findings::add);
            if (site.binary(Component.ETCD.binary(), host).isPresent()
                    && SnapshotTool.of(site, host).isEmpty()) {
                findings.add(SnapshotTool.missing(site, host));
            }
        }
        return findings;
    }

    /** The next minor version reads the data too, but moving a cluster to it is the job of {@code upgrade}. */
    private static Optional<Finding> version(
            Site site, Machine host, Observations seen, Component component, Version saved) {
        String name = component.binary();
        String variable = site.artifacts().release(name, host.facts().arch()).isEmpty()
                ? "artifacts_dir"
                : component == Component.ETCD ? "etcd_version" : "kube_version";
        if (site.binary(name, host).isEmpty()) {
            return Optional.empty();
        }
        Version offered = site.version(name, host).orElse(null);
        if (offered == null) {
            return Optional.of(Finding.unknown("backup-version", "could not find out the version of " + name)
                    .seen("the backup was taken with " + saved)
                    .fix("make sure that " + variable + " has that minor version"));
        }
        Optional<Version> running =
                seen.get(installed(component)).ignoringUnknown().flatMap(Version::find);
        String evidence = "the backup was taken with " + saved + "; " + variable + " has " + offered
                + running.map(version -> "; the host has " + version).orElse("");
        if (offered.sameMinor(saved)) {
            return running.filter(version -> !version.sameMinor(offered))
                    .map(version -> Finding.warning("backup-version", name + " goes to the backup's minor version")
                            .seen(evidence)
                            .fix("nodes are not drained for this: restart any pod that misbehaves afterwards"));
        }
        if (offered.sameMinor(new Version(saved.major(), saved.minor() + 1, 0))
                && running.filter(offered::sameMinor).isPresent()) {
            return Optional.of(Finding.warning("backup-version", "the backup is from before the upgrade of " + name)
                    .seen(evidence)
                    .fix("the newer version reads it; to undo the upgrade too, point " + variable + " at " + saved));
        }
        return Optional.of(Finding.error("backup-version", "the backup is of another minor version of " + name)
                .seen(evidence)
                .from(site.cluster().origin(variable))
                .fix("point " + variable + " at " + saved + " for the restore; `upgrade` can follow it"));
    }

    @Override
    public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
        Map<String, String> wanted = site.machines().values().stream()
                .findFirst()
                .map(host -> site.record(host).settings())
                .orElse(Map.of());
        return contents().settings().entrySet().stream()
                .filter(saved ->
                        !wanted.getOrDefault(saved.getKey(), saved.getValue()).equals(saved.getValue()))
                .map(saved -> Finding.error("backup-setting", saved.getKey() + " is not what the backup's data has")
                        .seen("the backup was taken with " + saved.getValue() + "; the inventory has "
                                + wanted.get(saved.getKey()))
                        .from(site.cluster().origin(saved.getKey()))
                        .fix("set it to " + saved.getValue()))
                .toList();
    }
}
