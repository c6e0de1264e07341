package provision.backup;

import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import provision.checks.EncryptionKeys;
import provision.cluster.Component;
import provision.cluster.Flag;
import provision.cluster.Role;
import provision.components.Flags;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Secret;
import provision.host.Observations;
import provision.host.Previous;
import provision.host.Probe;
import provision.host.ServiceState;
import provision.kube.Layout;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/**
 * The keys that the user's flags put in place of ours. The data opens, and its tokens hold, only with those.
 *
 * @param paths by daemon and flag, such as "kube-apiserver --encryption-provider-config"
 * @param files by path
 */
record OwnKeys(Map<String, String> paths, Map<String, Secret> files) {
    private record Use(Component daemon, String flag) {
        String name() {
            return daemon.binary() + " --" + flag;
        }
    }

    private static final Use ENCRYPTION = new Use(Component.APISERVER, "encryption-provider-config");
    private static final List<Use> USES = List.of(
            ENCRYPTION,
            new Use(Component.APISERVER, "service-account-signing-key-file"),
            new Use(Component.APISERVER, "service-account-key-file"),
            new Use(Component.CONTROLLER_MANAGER, "service-account-private-key-file"),
            new Use(Component.CONTROLLER_MANAGER, "cluster-signing-cert-file"),
            new Use(Component.CONTROLLER_MANAGER, "cluster-signing-key-file"));

    /** What the running daemons name counts, whatever the inventory says by now. A key that cannot be read is a failure. */
    static OwnKeys read(Site site, Taking taking) {
        List<Machine> hosts = site.members().stream()
                .filter(host -> host.is(Role.CONTROL_PLANE))
                .toList();
        Map<Component, Optional<ServiceState>> daemons = new EnumMap<>(Component.class);
        Map<String, String> paths = new TreeMap<>();
        Map<String, Secret> files = new TreeMap<>();
        for (Use use : USES) {
            daemons.computeIfAbsent(use.daemon(), daemon -> running(hosts, daemon, taking))
                    .map(running -> running.flag(use.flag()))
                    .orElseGet(() -> hosts.stream()
                            .flatMap(host -> inInventory(host, use).stream())
                            .findFirst())
                    .filter(path -> path.startsWith("/")
                            && !site.trust().files().containsKey(path)
                            && !List.of(Layout.SIGNING_PUBLIC_KEY, Layout.CA_SIGNER)
                                    .contains(path))
                    .ifPresent(path -> {
                        paths.put(use.name(), path);
                        files.put(path, content(hosts, use, path, taking));
                    });
        }
        return new OwnKeys(paths, files);
    }

    private static Optional<ServiceState> running(List<Machine> hosts, Component daemon, Taking taking) {
        return hosts.stream()
                .flatMap(host -> {
                    Probe<ServiceState> state = host.init().state(daemon.binary());
                    return taking.ask(host, state).ignoringUnknown().stream();
                })
                .filter(state -> !state.command().isEmpty())
                .findFirst();
    }

    private static Optional<String> inInventory(Machine host, Use use) {
        return host.node().extraFlags(use.daemon()).stream()
                .filter(flag -> flag.name().equals(use.flag()))
                .map(Flag::value)
                .reduce((first, last) -> last);
    }

    private static Secret content(List<Machine> hosts, Use use, String path, Taking taking) {
        Probe<Secret> file = Previous.asRunning(use.daemon().binary(), path);
        Map<String, Secret> copies = new LinkedHashMap<>();
        hosts.forEach(
                host -> taking.ask(host, file).ignoringUnknown().ifPresent(held -> copies.put(host.name(), held)));
        if (copies.isEmpty()) {
            throw new Failure(
                    Finding.error(
                                    "backup-source",
                                    "a key that the cluster uses is on no control-plane host that was reached")
                            .seen(use.name() + " names " + path)
                            .fix(
                                    "put that file back, or make a host that has it reachable: without it a snapshot is of no use"));
        }
        return fullest(copies.values())
                .orElseThrow(
                        () -> new Failure(
                                Finding.error(
                                                "backup-source",
                                                "the control-plane hosts hold different keys, and none has them all")
                                        .seen(use.name() + " names " + path + ", which differs among "
                                                + String.join(", ", copies.keySet()))
                                        .fix(
                                                "add the missing keys to each copy, and drop none: data that one host wrote may open only with its own")));
    }

    /** While keys are being replaced, some hosts have one more than others. */
    static Optional<Secret> fullest(Collection<Secret> copies) {
        Set<String> all = copies.stream()
                .flatMap(copy -> EncryptionKeys.in(copy).stream())
                .collect(Collectors.toSet());
        return copies.stream()
                .filter(copy -> EncryptionKeys.in(copy).equals(all))
                .findFirst();
    }

    /** Whether some of the data opens only with a key that is in a key management service. */
    boolean needsKms() {
        return Optional.ofNullable(paths.get(ENCRYPTION.name()))
                .map(files::get)
                .filter(config -> Pattern.compile("(?m)^[^#]*\\bkms\"?\\s*:")
                        .matcher(config.reveal())
                        .find())
                .isPresent();
    }

    /** The flags of a backup's keys that a host would be restored without. */
    static List<Finding> lacking(Contents contents, Machine host) {
        return USES.stream()
                .filter(use -> contents.ownKeys().containsKey(use.name()))
                .filter(use -> !inInventory(host, use)
                        .equals(Optional.ofNullable(contents.ownKeys().get(use.name()))))
                .map(use -> Finding.error(
                                "backup-setting", "the backup's data needs a key that the inventory does not name")
                        .seen("it was taken with " + use.name() + "="
                                + contents.ownKeys().get(use.name()))
                        .fix("give that flag in " + use.daemon().variable() + "; the restore puts the file in place"))
                .toList();
    }

    /** A key file that the inventory delivers takes the place of the backup's, so it must hold all of those keys. */
    static Check deliveredHoldAll(Supplier<BackupFile> backup) {
        return new Check() {
            @Override
            public List<Finding> judge(Site site, Machine host, Observations seen) {
                return USES.stream()
                        .filter(use -> host.is(Role.CONTROL_PLANE))
                        .flatMap(use -> Flags.last(host.node().extraFlags(use.daemon()), use.flag())
                                .filter(flag -> {
                                    Secret delivered = flag.content();
                                    Secret saved = backup.get().keys().get(flag.value());
                                    return delivered != null
                                            && saved != null
                                            && !EncryptionKeys.in(delivered).containsAll(EncryptionKeys.in(saved));
                                })
                                .stream())
                        .map(flag -> Finding.error(
                                        "backup-setting",
                                        "the backup's data needs a key that the inventory's file no longer has")
                                .seen("--" + flag.name() + " had other keys when the backup was taken")
                                .from(flag.origin())
                                .fix("add them from the entry "
                                        + String.valueOf(flag.value()).substring(1)
                                        + " of the backup, which is a zip archive"))
                        .toList();
            }
        };
    }
}
