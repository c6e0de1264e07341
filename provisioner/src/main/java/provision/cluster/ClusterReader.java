package provision.cluster;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.diagnostic.Spelling;
import provision.inventory.Inventory;
import provision.inventory.KnownGroups;
import provision.ssh.SshTarget;

/** Works out the cluster that an inventory means, and all that can be found wrong with it without a host. */
public final class ClusterReader {
    private static final List<String> BINARIES = Stream.concat(
                    Arrays.stream(Component.values()).map(Component::binary),
                    Stream.of(
                            "kubectl",
                            "etcdctl",
                            "etcdutl",
                            "containerd",
                            "containerd-shim-runc-v2",
                            "runc",
                            "crictl",
                            "flannel",
                            "helm"))
            .toList();

    private ClusterReader() {}

    /** A reading may have both a cluster and errors: those that leave its meaning clear, so that other checks can run. */
    public static ClusterReading read(Inventory inventory, Defaults defaults) {
        Set<Finding> findings = new LinkedHashSet<>();
        List<Settings> members = inventory.hosts().stream()
                .filter(host -> !NodeReader.roles(host).isEmpty())
                .map(host -> new Settings(host, findings))
                .toList();
        List<SshTarget> bastions = new ArrayList<>();
        for (Inventory.Host host : bastions(inventory)) {
            bastions.add(SshReader.read(new Settings(host, findings), defaults, List.of()));
        }
        List<Node> nodes = members.stream()
                .map(member ->
                        NodeReader.read(member, SshReader.read(member, defaults, jumpsTo(member.host(), bastions))))
                .toList();
        SharedSettings shared = new SharedSettings(members, findings);
        Builds builds = BuildReader.read(
                inventory,
                shared,
                host -> SshReader.read(new Settings(host, findings), defaults, jumpsTo(host, bastions)),
                findings);
        Set<Finding> unsupported = new LinkedHashSet<>();
        Cluster cluster = cluster(nodes, shared, builds, NetworkReader.read(shared, unsupported));
        unsupported.addAll(Undelivered.judge(members));
        boolean rangesRead = findings.stream().noneMatch(ClusterReader::spoilsRanges);
        findings.addAll(VariableNames.nearMisses(inventory.hosts()));
        findings.addAll(Topology.judge(inventory, nodes));
        boolean meaningful = findings.stream().noneMatch(Finding::blocks);

        findings.addAll(unsupported);
        if (rangesRead) {
            findings.addAll(NetworkReader.judge(
                    cluster.network(), nodes.stream().filter(Node::runsPods).count(), cluster.origins()));
        }
        return new ClusterReading(meaningful ? cluster : null, List.copyOf(findings));
    }

    /** A default stands in for a range that could not be read, and judging that would raise false alarms. */
    private static boolean spoilsRanges(Finding finding) {
        Origin origin = finding.from();
        return finding.blocks()
                && origin != null
                && VariableTable.find(origin.variable())
                        .filter(row -> List.of("kube_service_addresses", "kube_pods_subnet")
                                .contains(row.name()))
                        .isPresent();
    }

    /** Kubespray also takes a host that is merely named bastion. */
    private static List<Inventory.Host> bastions(Inventory inventory) {
        return inventory.hosts().stream()
                .filter(host -> host.groups().contains(KnownGroups.BASTION)
                        || (host.name().equals(KnownGroups.BASTION)
                                && NodeReader.roles(host).isEmpty()))
                .toList();
    }

    /** As in Kubespray, only the first counts. One that is a node too is not reached through itself. */
    private static List<SshTarget> jumpsTo(Inventory.Host host, List<SshTarget> bastions) {
        return bastions.stream()
                .limit(1)
                .filter(bastion -> !bastion.name().equals(host.name()))
                .toList();
    }

    private static Cluster cluster(List<Node> nodes, SharedSettings shared, Builds builds, Network network) {
        shared.get("provision_playbook", ClusterReader::existingFile);
        Map<String, String> versions = new LinkedHashMap<>();
        for (Row row : VariableTable.ROWS) {
            if (row.has("version") && shared.counts(row)) {
                shared.get(row.name(), Setting::version).ifPresent(version -> versions.put(row.name(), version));
            }
        }
        AddOnSettings addOns = AddOnSettings.read(shared);
        return new Cluster(
                shared.get("cluster_name", name -> name.text().strip()).orElse(""),
                nodes,
                network,
                Collections.unmodifiableMap(versions),
                shared.get("loadbalancer_apiserver", balancer -> endpoint(balancer, network.apiPort()))
                        .orElse(null),
                Stream.concat(
                                Stream.of("supplementary_addresses_in_ssl_keys", "apiserver_loadbalancer_domain_name")
                                        .flatMap(name ->
                                                shared
                                                        .get(name, ClusterReader::certificateNames)
                                                        .orElse(List.of())
                                                        .stream()),
                                Stream.of(addOns.floatingAddress()).filter(address -> !address.isEmpty()))
                        .toList(),
                shared.get("artifacts_dir", Setting::localPath).orElse(null),
                shared.get("artifacts", ClusterReader::binaryPaths).orElse(Map.of()),
                shared.get("artifacts", ClusterReader::binarySums).orElse(Map.of()),
                Downloads.read(shared, nodes),
                builds,
                shared.get(
                                "serial",
                                serial -> Serial.parse(serial.text()).orElseThrow(() -> serial.invalid(Serial.FORM)))
                        .orElse(Serial.DEFAULT),
                addOns,
                shared.origins());
    }

    private static Endpoint endpoint(Setting setting, int usualPort) {
        setting.allowOnly("address", "port");
        Setting address = setting.require("address");
        return new Endpoint(
                address.address().contains(":") ? address.ipv4() : address.address(),
                setting.find("port").map(Setting::port).orElse(usualPort));
    }

    static List<String> certificateNames(Setting names) {
        return names.items().stream()
                .map(name -> name.text().startsWith("*.")
                        ? "*." + name.with(name.text().substring(2)).address()
                        : name.address())
                .toList();
    }

    private static Map<String, Path> binaryPaths(Setting artifacts) {
        Map<String, Path> paths = new LinkedHashMap<>();
        List<Finding> errors = new ArrayList<>();
        artifacts.entries().forEach((binary, source) -> {
            try {
                binaryPath(binary, source).ifPresent(path -> paths.put(binary, path));
            } catch (Failure failure) {
                errors.addAll(failure.findings());
            }
        });
        if (!errors.isEmpty()) {
            throw new Failure(errors);
        }
        return Collections.unmodifiableMap(paths);
    }

    private static Map<String, String> binarySums(Setting artifacts) {
        Map<String, String> sums = new LinkedHashMap<>();
        artifacts
                .entries()
                .forEach((binary, source) -> source.find("sha256")
                        .filter(sum -> source.find("url").isEmpty())
                        .ifPresent(sum -> sums.put(binary, Downloads.sum(sum))));
        return Collections.unmodifiableMap(sums);
    }

    /** Empty for an entry that only pins the file in {@code artifacts_dir}. */
    private static Optional<Path> binaryPath(String binary, Setting source) {
        // The list is not closed, since any CNI plugin may be named.
        Optional<String> meant = Spelling.nearest(binary, BINARIES).filter(name -> !name.equals(binary));
        if (meant.isPresent()) {
            throw source.with(binary).invalid("the name of a binary, such as " + meant.get());
        }
        if (source.find("url").isPresent()) {
            Downloads.link(binary, source);
            return Optional.empty();
        }
        if (source.entries().containsKey("build")) {
            return Optional.empty();
        }
        source.allowOnly("path", "sha256");
        return source.find("sha256").isPresent()
                ? source.find("path").map(Setting::localPath)
                : Optional.of(source.require("path").localPath());
    }

    /**
     * How to reach hosts, whether or not they make a cluster. Throws a failure with every error.
     *
     * @param limit null for those that have a role; or, where none has, for all but the bastions
     */
    public static List<Login> logins(Inventory inventory, Defaults defaults, @Nullable Set<String> limit) {
        Set<Finding> findings = new LinkedHashSet<>();
        List<SshTarget> bastions = bastions(inventory).stream()
                .map(host -> SshReader.read(new Settings(host, findings), defaults, List.of()))
                .toList();
        boolean anyRole = inventory.hosts().stream()
                .anyMatch(host -> !NodeReader.roles(host).isEmpty());
        List<Login> logins = inventory.hosts().stream()
                .filter(host -> limit != null
                        ? limit.contains(host.name())
                        : anyRole
                                ? !NodeReader.roles(host).isEmpty()
                                : !bastions(inventory).contains(host))
                .map(host -> new Settings(host, findings))
                .map(settings -> new Login(
                        SshReader.read(settings, defaults, jumpsTo(settings.host(), bastions)),
                        NodeReader.binDir(settings)))
                .toList();
        if (findings.stream().anyMatch(Finding::blocks)) {
            throw new Failure(List.copyOf(findings));
        }
        return logins;
    }

    /** The playbook that the inventory names. What is wrong with that variable is reported with the rest. */
    public static Optional<Path> playbook(Inventory inventory) {
        return inventory.hosts().stream()
                .flatMap(host -> new Settings(host, new HashSet<>())
                        .get("provision_playbook", ClusterReader::existingFile).stream())
                .findFirst();
    }

    private static Path existingFile(Setting setting) {
        if (!Files.isRegularFile(setting.localPath())) {
            throw new Failure(
                    Finding.error("file-unreadable", setting.label() + " names no file")
                            .seen(setting.localPath() + " does not exist")
                            .from(setting.origin())
                            .fix(
                                    "correct it; a relative path starts at the folder of the file that names it, and \"{{ playbook_dir }}/\" at the current one"));
        }
        return setting.localPath();
    }

    /** The way to a host, and where our programs are on it. */
    public record Login(SshTarget ssh, String binDir) {}
}
