package provision.upgrade;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import provision.addons.SetRecord;
import provision.cluster.Role;
import provision.components.Identities;
import provision.components.Issued;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.host.FileState;
import provision.host.Observations;
import provision.host.Probe;
import provision.kube.Kubectl;
import provision.kube.Layout;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;
import provision.stages.Drain;

/** The preflight of an upgrade. It asks in rounds, which also reach the control plane and etcd outside the limit. */
final class Readiness implements Check {

    private volatile @Nullable Assessment assessment;

    Assessment assessment() {
        Assessment made = assessment;
        if (made == null) {
            throw new Failure(Finding.error("probe-failed", "could not find out what there is to upgrade")
                    .fix("fix what preflight found, without --skip-check"));
        }
        return made;
    }

    @Override
    public List<Round> rounds() {
        return List.of(
                (site, seen) -> {
                    Map<String, List<Probe<?>>> probes = new HashMap<>();
                    site.machines().forEach((name, host) -> probes.put(name, Standing.probes(site, host)));
                    asker(site)
                            .ifPresent(host -> Objects.requireNonNull(probes.get(host.name()))
                                    .addAll(RemovedApis.readings(site)));
                    return probes;
                },
                (site, seen) -> {
                    Map<String, List<Probe<?>>> probes = new HashMap<>();
                    site.machines()
                            .forEach((name, host) ->
                                    probes.put(name, further(site, host, seen.getOrDefault(name, Observations.NONE))));
                    return probes;
                });
    }

    private static List<Probe<?>> further(Site site, Machine host, Observations seen) {
        List<Probe<?>> probes = new ArrayList<>(Standing.versionProbes(site, host, seen));
        probes.addAll(Health.probes(site, host));
        Identities.of(site, host).forEach(issued -> probes.add(certificate(issued)));
        if (host.is(Role.CONTROL_PLANE)) {
            probes.add(RemovedApis.probe());
        }
        if (asker(site).filter(host::equals).isPresent()) {
            probes.addAll(Drain.obstacleProbes());
            probes.add(SetRecord.ALL);
        }
        return probes;
    }

    /** Questions for the API go to whichever apiserver answers, so any host can carry them. */
    private static Optional<Machine> asker(Site site) {
        return site.with(Role.CONTROL_PLANE).isEmpty()
                ? Optional.empty()
                : site.targeted().stream().findFirst();
    }

    @Override
    public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
        // The survey has said why.
        if (asker(site).isEmpty()) {
            return List.of();
        }
        List<Finding> strangers = notInstalled(site);
        if (!strangers.isEmpty()) {
            return strangers;
        }
        Observations api = seen.getOrDefault(asker(site).get().name(), Observations.NONE);
        Health health = new Health(site, seen, api.get(Kubectl.nodes()));
        Assessment found = new Assessment(
                site,
                site.machines().values().stream()
                        .filter(host -> seen.containsKey(host.name()))
                        .map(host -> Standing.of(site, host, host.answers(seen)))
                        .toList(),
                api.get(Kubectl.nodes()).ignoringUnknown().orElse(List.of()),
                health.ofControlPlane().isEmpty(),
                site.targeted().stream()
                        .filter(host -> renews(site, host, host.answers(seen)))
                        .map(Machine::name)
                        .toList(),
                SetRecord.outdated(
                        site, api.get(SetRecord.ALL).ignoringUnknown().orElse(Map.of())));
        assessment = found;
        if (!found.due()) {
            return everythingOffered(site) ? List.of(nothingToDo(found)) : List.of();
        }
        List<Finding> findings = new ArrayList<>(new Skew(found).findings());
        findings.addAll(RemovedApis.findings(found, seen));

        findings.addAll(health.findings(found.resuming()));
        findings.addAll(Drain.obstacles(
                found.drained().stream().map(host -> host.node().nodeName()).collect(Collectors.toSet()),
                Drain.Purpose.UPGRADE,
                api));
        findings.add(Finding.info(
                        "upgrade-plan",
                        found.resuming()
                                ? "an unfinished upgrade goes on with these changes"
                                : "the upgrade makes these changes")
                .seen(found.outline()));
        return findings;
    }

    private static Probe<FileState> certificate(Issued issued) {
        return FileState.withContent(Layout.certificate(issued.name()));
    }

    private static boolean renews(Site site, Machine host, Observations seen) {
        return Identities.of(site, host).stream()
                .anyMatch(issued -> seen.known(certificate(issued), issued.name())
                        .filter(file ->
                                issued.authority().outlasts(file.content().reveal()))
                        .isPresent());
    }

    private static List<Finding> notInstalled(Site site) {
        if (site.machines().values().stream()
                .allMatch(host -> host.facts().served().isEmpty())) {
            return List.of(Finding.error("upgrade-not-installed", "there is no cluster on these hosts to upgrade")
                    .seen("none of them has run a service of ours")
                    .fix("build one with `up`; or check that this is the right inventory")
                    .then("provision up"));
        }
        List<Finding> findings = new ArrayList<>();
        for (Machine host : site.targeted()) {
            List<String> missing = new ArrayList<>(Standing.services(site, host));
            missing.removeAll(host.facts().served());
            if (!missing.isEmpty()) {
                findings.add(Finding.error(
                                "upgrade-not-installed", "the host has not joined the cluster in all its roles")
                        .on(host.name())
                        .seen("it has never run " + String.join(", ", missing))
                        .fix("add it with `up` at the old versions first; or take it out of the inventory, upgrade, and"
                                + " add it then"));
            }
        }
        return findings;
    }

    private static boolean everythingOffered(Site site) {
        return site.targeted().stream()
                .allMatch(host -> site.binaries(host).stream()
                        .allMatch(name -> site.binary(name, host).isPresent()));
    }

    private static Finding nothingToDo(Assessment found) {
        Site site = found.site();
        String versions = site.targeted().stream()
                .flatMap(host -> Standing.services(site, host).stream()
                        .filter(name -> name.matches("etcd|kubelet|kube-apiserver|containerd|flanneld"))
                        .flatMap(name -> site.version(name, host).map(version -> name + " " + version).stream()))
                .distinct()
                .collect(Collectors.joining(", "));
        return Finding.info("upgrade-plan", "nothing to upgrade: the hosts run the binaries that the inventory gives")
                .seen(Stream.concat(Stream.of(versions), found.nextSteps().stream())
                        .collect(Collectors.joining("\n")))
                .fix(
                        "to go to another version, set kube_version or point artifacts_dir at it; `up` applies other changes");
    }
}
