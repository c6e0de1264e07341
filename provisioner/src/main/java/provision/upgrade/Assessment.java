package provision.upgrade;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.artifacts.ArtifactRequest;
import provision.backup.HostBackups;
import provision.checks.ReleaseInUse;
import provision.cluster.Component;
import provision.components.node.Containerd;
import provision.kube.KubeNode;
import provision.kube.Version;
import provision.plan.Machine;
import provision.plan.Site;
import provision.stages.Drain;

/**
 * What preflight found there is to do.
 *
 * @param hosts every host that was reached, within the limit or not
 * @param nodes none if the API did not answer
 * @param whole whether every etcd member and apiserver is well
 * @param renewing the hosts within the limit that have a certificate which ends before its authority
 * @param addOns the add-ons and charts that the cluster has in another form
 */
record Assessment(
        Site site,
        List<Standing> hosts,
        List<KubeNode> nodes,
        boolean whole,
        List<String> renewing,
        List<String> addOns) {
    /** The binaries that pods run under. The others can be replaced beneath them. */
    private static final Set<String> UNDER_PODS =
            Set.of(Component.KUBELET.binary(), Containerd.NAME, "containerd-shim-runc-v2", "runc");

    List<Standing> targeted() {
        return hosts.stream().filter(this::isTargeted).toList();
    }

    boolean isTargeted(Standing standing) {
        return site.targets().contains(standing.host().name());
    }

    Standing of(Machine host) {
        return hosts.stream()
                .filter(standing -> standing.host().name().equals(host.name()))
                .findFirst()
                .orElseThrow();
    }

    boolean due() {
        return !renewing.isEmpty()
                || !addOns.isEmpty()
                || targeted().stream()
                        .anyMatch(standing -> !standing.pending().isEmpty()
                                || standing.unfinished().isPresent()
                                || cordonedByUs(standing.host()));
    }

    /** The backup of the run that this one continues, if it continues one. */
    Optional<String> earlierBackup() {
        return hosts.stream()
                .flatMap(standing -> standing.unfinished().stream())
                .findFirst();
    }

    boolean resuming() {
        return earlierBackup().isPresent();
    }

    /** A run that goes on takes a new one if it can, since the cluster may have been written to for days. */
    boolean backsUp() {
        return targeted().stream().anyMatch(standing -> !standing.pending().isEmpty()) && (whole || !resuming());
    }

    /** A run that goes on takes another name, since only the first backup leads back to the old version. */
    String backupFile() {
        String from = hosts.stream()
                .flatMap(standing -> standing.versions(Component.APISERVER.binary()).stream())
                .min(Version::compareTo)
                .map(version -> "-from-" + version)
                .orElse("");
        return resuming() ? "during-upgrade.backup" : "before-upgrade" + from + ".backup";
    }

    /** Where the operator has cordoned every node, an evicted pod would never run again. */
    boolean drains(Machine host) {
        boolean anyOpen = nodes.isEmpty()
                || nodes.stream()
                        .anyMatch(node ->
                                !Drain.cordoned(node) || new Drain(node.name(), Drain.Purpose.UPGRADE).marks(node));
        return host.node().runsPods() && of(host).pends(UNDER_PODS) && anyOpen;
    }

    List<Machine> drained() {
        return targeted().stream().map(Standing::host).filter(this::drains).toList();
    }

    boolean cordonedByUs(Machine host) {
        return node(host).filter(drain(host)::marks).isPresent();
    }

    Optional<KubeNode> node(Machine host) {
        return nodes.stream()
                .filter(node -> node.name().equals(host.node().nodeName()))
                .findFirst();
    }

    static Drain drain(Machine host) {
        return new Drain(host.node().nodeName(), Drain.Purpose.UPGRADE);
    }

    static Optional<Version> kubeletVersion(KubeNode node) {
        return Version.find(node.json().at("/status/nodeInfo/kubeletVersion").asText())
                .filter(version -> version.atLeast(1, 0));
    }

    /** The hosts outside the limit that a later run has to upgrade. */
    List<String> behind() {
        Set<Version> wanted = hosts.stream()
                .flatMap(standing -> site.version(Component.KUBELET.binary(), standing.host()).stream())
                .collect(Collectors.toSet());
        return site.cluster().nodes().stream()
                .filter(node -> !site.targets().contains(node.name()))
                .filter(node -> hosts.stream()
                                .anyMatch(standing -> standing.host().name().equals(node.name())
                                        && !standing.outdated().isEmpty())
                        || nodes.stream()
                                .filter(live -> live.name().equals(node.nodeName()))
                                .flatMap(live -> kubeletVersion(live).stream())
                                .anyMatch(version -> !wanted.isEmpty() && !wanted.contains(version)))
                .map(node -> node.name())
                .toList();
    }

    /** What still lies between this run's versions and the defaults, as sentences. */
    List<String> nextSteps() {
        List<String> unasked = new ArrayList<>();
        List<String> edits = new ArrayList<>();
        for (ReleaseInUse use : ReleaseInUse.on(site)) {
            use.next().ifPresent(next -> {
                if (use.heldBy(site.cluster()).isEmpty()) {
                    unasked.add(use.release().name() + " " + next);
                } else {
                    edits.add(use.askFor(next, site.cluster()));
                }
            });
        }
        List<String> sentences = new ArrayList<>();
        if (!unasked.isEmpty()) {
            boolean limited = site.targets().size() < site.cluster().nodes().size();
            sentences.add("Next step: "
                    + (limited
                            ? "once all hosts have the same versions, `provision upgrade` without --limit"
                            : "`provision upgrade` again")
                    + " goes to "
                    + String.join(", ", unasked) + ".");
        }
        if (!edits.isEmpty()) {
            sentences.add("The inventory keeps older versions than the defaults. For the next step, "
                    + String.join("; ", edits) + ".");
        }
        return sentences;
    }

    /** One line for each change of version, then the drains and the backup. */
    String outline() {
        Map<String, List<String>> hostsByMove = new LinkedHashMap<>();
        for (Standing standing : targeted()) {
            Map<String, List<String>> namesByMove = standing.pending().stream()
                    .collect(Collectors.groupingBy(
                            name -> move(standing, name), LinkedHashMap::new, Collectors.toList()));
            namesByMove.forEach((move, names) -> hostsByMove.merge(
                    String.join(", ", names) + ": " + move,
                    List.of(standing.host().name()),
                    (earlier, more) ->
                            Stream.concat(earlier.stream(), more.stream()).toList()));
        }
        Stream.Builder<String> lines = Stream.builder();
        hostsByMove.forEach((move, names) -> lines.add(move + " on " + String.join(", ", names)));
        addOns.forEach(title -> lines.add(title + ": changed to what the inventory and its artifacts describe"));
        if (!renewing.isEmpty()) {
            lines.add("certificates renewed, and their daemons restarted, on " + String.join(", ", renewing));
        }
        if (!drained().isEmpty()) {
            lines.add("drained, one at a time: "
                    + drained().stream().map(Machine::name).collect(Collectors.joining(", ")));
        }
        earlierBackup().ifPresent(file -> lines.add("the backup from before it began: " + file));
        if (backsUp()) {
            lines.add("first, a backup to " + HostBackups.FOLDER + "/" + backupFile() + " on the control-plane hosts");
        }
        nextSteps().forEach(lines::add);
        return lines.build().collect(Collectors.joining("\n"));
    }

    private String move(Standing standing, String name) {
        if (standing.receipts().containsKey(name)
                && (ArtifactRequest.isImage(name) || standing.outdated().contains(name))) {
            return standing.receipts().get(name) + " to "
                    + site.artifacts()
                            .release(name, standing.host().facts().arch())
                            .orElseThrow();
        }
        Optional<Version> wanted = site.version(name, standing.host());
        Optional<Version> old = standing.versions(name).stream()
                .filter(version -> !wanted.equals(Optional.of(version)))
                .findFirst();
        if (old.isPresent()) {
            return old.get() + " to " + wanted.map(Version::toString).orElse("a build of unknown version");
        }
        if (!standing.outdated().contains(name)) {
            return "restarted";
        }
        return standing.versions(name).isEmpty()
                ? wanted.map(version -> "to " + version).orElse("replaced")
                : "another build of the same version";
    }
}
