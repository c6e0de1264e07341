package provision.checks;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.cluster.Component;
import provision.cluster.Flag;
import provision.cluster.Role;
import provision.components.DaemonSettings;
import provision.components.Flags;
import provision.components.controlplane.ApiServer;
import provision.components.etcd.Etcd;
import provision.diagnostic.Finding;
import provision.diagnostic.Secret;
import provision.host.FileState;
import provision.host.Observations;
import provision.host.Previous;
import provision.host.Probe;
import provision.host.Script;
import provision.host.ServiceState;
import provision.kube.Documents;
import provision.kube.Layout;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;
import provision.plan.Work;

/** A new encryption configuration must open all that the running one has written. */
public final class EncryptionChange implements Check {
    public static final String ID = "encryption-key-dropped";

    private static final String FLAG = "encryption-provider-config";

    /** A way to open a resource. etcd's values name the provider and the key. */
    private record Key(String resource, String provider, String name, String secret) {
        String label() {
            return provider + ":" + name;
        }

        boolean opens(Key other) {
            return (resource.equals(other.resource)
                            || resource.equals("*.*")
                            || (resource.equals("*.") && !other.resource.contains(".")))
                    && label().equals(other.label())
                    && secret.equals(other.secret);
        }

        @Override
        public String toString() {
            return label();
        }
    }

    /** A host's file as it runs and as it is to be. */
    private record Files(Probe<Secret> running, Optional<Secret> delivered, Probe<FileState> onHost) {
        List<Probe<?>> probes() {
            return List.of(running, onHost);
        }

        /** The keys that would go, each with whether it is the one that writes. A file that is yet to come is not judged. */
        Map<Key, Boolean> dropped(Observations seen) {
            Optional<Secret> wanted =
                    delivered.or(() -> seen.get(onHost).ignoringUnknown().map(FileState::content));
            List<Key> before = seen.get(running)
                    .ignoringUnknown()
                    .map(EncryptionChange::keys)
                    .orElse(List.of());
            Map<Key, Boolean> dropped = new LinkedHashMap<>();
            wanted.map(EncryptionChange::keys)
                    .ifPresent(after -> before.stream()
                            .filter(key -> after.stream().noneMatch(other -> other.opens(key)))
                            // What no entry names is stored in the clear.
                            .filter(key -> !key.provider().equals("identity")
                                    || after.stream()
                                            .anyMatch(other -> other.resource().equals(key.resource())
                                                    || other.resource().contains("*")))
                            .forEach(key -> dropped.put(
                                    key,
                                    before.stream()
                                            .filter(other -> other.resource().equals(key.resource()))
                                            .findFirst()
                                            .orElseThrow()
                                            .equals(key))));
            return dropped;
        }
    }

    private static List<Key> keys(Secret file) {
        JsonNode tree = Documents.tree(Documents.fromYaml(file.reveal()).orElse(Map.of()));
        List<Key> keys = new ArrayList<>();
        for (JsonNode group : tree.path("resources")) {
            for (JsonNode resource : group.path("resources")) {
                Documents.elements(group.path("providers"))
                        .flatMap(JsonNode::propertyStream)
                        .forEach(provider -> (provider.getValue().has("keys")
                                        ? Documents.elements(provider.getValue().path("keys"))
                                        : Stream.of(provider.getValue()))
                                .forEach(key -> keys.add(new Key(
                                        resource.asText(),
                                        provider.getKey(),
                                        key.path("name").asText(),
                                        key.path("secret").asText()))));
            }
        }
        return keys;
    }

    /** Empty where ours is in use and stays. */
    private static Optional<Files> files(Machine host, Observations seen) {
        if (!host.is(Role.CONTROL_PLANE)
                || definition(host).stream().anyMatch(probe -> seen.get(probe).isUnknown())) {
            return Optional.empty();
        }
        Optional<Flag> given = Flags.last(host.node().extraFlags(Component.APISERVER), FLAG);
        String wanted = given.map(Flag::value).orElse(Layout.ENCRYPTION_CONFIG);
        return DaemonSettings.held(host, ApiServer.DAEMON, seen)
                .flatMap(held -> held.get(FLAG))
                .filter(held -> !(held.equals(wanted) && wanted.equals(Layout.ENCRYPTION_CONFIG)))
                .map(held -> new Files(
                        Previous.asRunning(ApiServer.DAEMON.name(), held),
                        given.map(Flag::content),
                        FileState.withContent(wanted)));
    }

    private static List<Probe<?>> definition(Machine host) {
        return DaemonSettings.probes(host, ApiServer.DAEMON);
    }

    @Override
    public List<Probe<?>> probes(Site site, Machine host) {
        return definition(host);
    }

    @Override
    public List<Round> rounds() {
        return List.of(
                (site, seen) -> {
                    Map<String, List<Probe<?>>> probes = new HashMap<>();
                    site.targeted()
                            .forEach(host -> files(host, host.answers(seen))
                                    .ifPresent(files -> probes.put(host.name(), files.probes())));
                    return probes;
                },
                (site, seen) -> site.targeted().stream()
                        .filter(host -> dropped(host, host.answers(seen)).containsValue(false))
                        .limit(1)
                        .flatMap(host -> Etcd.veterans(site).stream()
                                .limit(1)
                                .map(member -> Map.entry(member.name(), List.<Probe<?>>of(stored(site)))))
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }

    private static Map<Key, Boolean> dropped(Machine host, Observations seen) {
        return files(host, seen).map(files -> files.dropped(seen)).orElse(Map.of());
    }

    public static Probe<String> stored(Site site) {
        return Probe.text(Script.of("etcd-key-names", ApiServer.etcdPrefix(site)))
                .within(Duration.ofSeconds(90));
    }

    /** A key that only reads may go once no Secret is stored under it. If etcd cannot tell, it stays. */
    @Override
    public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
        return site.targeted().stream()
                .flatMap(host -> {
                    Optional<List<String>> stored = seen.values().stream()
                            .flatMap(answers -> answers.get(stored(site)).ignoringUnknown().stream())
                            .findFirst()
                            .map(text -> text.lines().toList());
                    return refusal(
                            host,
                            dropped(host, host.answers(seen)),
                            key -> stored.map(labels -> labels.contains(key.label()))
                                    .orElse(true))
                            .stream();
                })
                .toList();
    }

    /** For a file that a playbook's step has brought since preflight. A restore has stopped the apiserver by then. */
    public static Work checked(Machine host) {
        Probe<ServiceState> state = host.init().state(ApiServer.DAEMON.name());
        return !ApiServer.DAEMON.sets(host.node(), FLAG)
                ? Work.NONE
                : Work.NONE.inspect(observer -> files(host, observer.observe(definition(host)))
                        .filter(files ->
                                observer.observe(List.of(state)).get(state).is(ServiceState::running))
                        .map(files -> refusal(host, files.dropped(observer.observe(files.probes())), key -> false))
                        .orElse(List.of()));
    }

    private static List<Finding> refusal(Machine host, Map<Key, Boolean> dropped, Predicate<Key> inUse) {
        List<String> needed = dropped.entrySet().stream()
                .filter(key -> key.getValue() || inUse.test(key.getKey()))
                .map(key -> key.getKey().label().replaceFirst(":$", "") + " for "
                        + key.getKey().resource()
                        + (key.getValue() ? ", which writes them now" : ", which some are still stored under"))
                .toList();
        return needed.isEmpty()
                ? List.of()
                : List.of(
                        Finding.error(ID, "the new encryption configuration could not open what is stored")
                                .on(host.name())
                                .seen("it lacks, or has another secret under the name of:\n"
                                        + String.join("\n", needed))
                                .from(Flags.last(host.node().extraFlags(Component.APISERVER), FLAG)
                                        .map(Flag::origin)
                                        .orElse(null))
                                .fix(
                                        "keep that key behind the new one, with its provider and name; ours is in "
                                                + Layout.ENCRYPTION_CONFIG
                                                + ". After `up`, rewrite the Secrets with `kubectl get secrets -A -o json | kubectl replace -f -`, and only then drop it"));
    }
}
