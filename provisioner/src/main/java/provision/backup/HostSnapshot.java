package provision.backup;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import provision.cluster.Component;
import provision.cluster.Role;
import provision.components.controlplane.ApiServer;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
import provision.diagnostic.Secret;
import provision.host.Batch;
import provision.host.Fields;
import provision.host.FileState;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Documents;
import provision.kube.EncryptionConfig;
import provision.kube.Layout;
import provision.kube.Version;
import provision.plan.Machine;
import provision.plan.Rotation;
import provision.plan.Site;
import provision.ssh.Shell;

/** A snapshot that an etcd host took by itself. With the keys that the control plane has now, it makes a backup. */
record HostSnapshot(Site site, Map<String, Shell> shells, Machine host, String path) {
    private static final Pattern SEALED = Pattern.compile("k8s:enc:(secretbox):v1:([\\w.-]{1,64}):");
    private static final int OVERLAP = 128;

    BackupFile withKeys(FileChannel snapshot, Path scratch) throws IOException {
        Probe<FileState> beside = FileState.withContent(path.replaceFirst("db$", "txt"));
        Fields notes = Fields.parse(
                ask(host, beside)
                        .known("the notes of " + path)
                        .map(file -> file.content().reveal())
                        .orElse(""),
                ' ');
        JsonNode status = Documents.parse(notes.one("status")).at("/0/Status");
        Instant taken = taken(path)
                .filter(any -> !status.isMissingNode())
                .orElseThrow(() -> BackupFile.damaged(
                        path + " is not one of the host's own snapshots, or has lost the .txt beside it"));
        Donor donor = new Donor(host, status);
        Contents contents = new Contents(
                site.clusterId(),
                taken,
                host.name(),
                donor.revision(),
                kubernetes(notes),
                donor.version(),
                Taking.settings(host),
                Map.of(),
                Optional.of(notes.all("binding")));
        FileChannel whole = Destination.nameless(scratch);
        try (snapshot) {
            Map<String, Secret> keys = site.trust().files();
            keys.put(Layout.ENCRYPTION_CONFIG, opening(snapshot));
            BackupWriter.write(whole, contents, keys, sink -> pour(snapshot, sink));
        }
        return BackupFile.verify(host.name() + ":" + path, whole);
    }

    static Optional<Instant> taken(String path) {
        return Pattern.compile("/(\\d{8}T\\d{6}Z)\\.db$")
                .matcher(path)
                .results()
                .findFirst()
                .map(time -> Destination.time(time.group(1)));
    }

    /** A host that runs no apiserver does not know the version, which is then taken to be the present one. */
    private Version kubernetes(Fields notes) {
        Probe<String> version = Probe.text(Script.of("run", Component.APISERVER.binary(), "--version"));
        return Stream.concat(
                        Stream.of(notes.one("kubernetes")),
                        keepers().stream().flatMap(each -> ask(each, version).ignoringUnknown().stream()))
                .flatMap(text -> Version.find(text).stream())
                .findFirst()
                .orElseThrow(() -> lacking("no control-plane host tells its version of Kubernetes"));
    }

    private List<Machine> keepers() {
        return site.members().stream()
                .filter(each -> each.is(Role.CONTROL_PLANE))
                .toList();
    }

    /** The present configuration, and behind it those retired keys that the snapshot's Secrets are stored under. */
    private Secret opening(FileChannel snapshot) {
        Secret present = site.trust().encryptionConfig();
        if (!Taking.holdKeys(site, this::ask)) {
            throw lacking("no control-plane host has the cluster's keys in " + Layout.PKI);
        }
        Optional<EncryptionConfig> parsed = EncryptionConfig.parse(present);
        if (parsed.isEmpty()
                || keepers().stream()
                        .anyMatch(each -> ApiServer.DAEMON.sets(each.node(), "encryption-provider-config"))) {
            return present;
        }
        Set<String> needed = keyNames(snapshot);
        EncryptionConfig config = parsed.get();
        if (config.keyNames().containsAll(needed)) {
            return present;
        }
        for (EncryptionConfig retired : retired()) {
            needed.removeAll(config.keyNames());
            config = Collections.disjoint(needed, retired.keyNames()) ? config : config.alsoReading(retired);
        }
        needed.removeAll(config.keyNames());
        if (!needed.isEmpty()) {
            throw lacking("its Secrets are stored under " + String.join(", ", needed)
                    + ", which is neither in use nor in " + Rotation.RETIRED);
        }
        return config.text();
    }

    private List<EncryptionConfig> retired() {
        Probe<String> files = Probe.text(Script.of("retired-keys", Rotation.RETIRED));
        return keepers().stream()
                .flatMap(each ->
                        ask(each, files).known("the retired keys").orElse("").lines())
                .flatMap(line ->
                        EncryptionConfig.parse(
                                new Secret(new String(Base64.getDecoder().decode(line), StandardCharsets.UTF_8)))
                                .stream())
                .toList();
    }

    private static Set<String> keyNames(FileChannel snapshot) {
        Set<String> names = new TreeSet<>();
        StringBuilder text = new StringBuilder();
        pour(snapshot, piece -> {
            text.delete(0, Math.max(0, text.length() - OVERLAP)).append(new String(piece, StandardCharsets.ISO_8859_1));
            SEALED.matcher(text).results().forEach(match -> names.add(match.group(1) + ":" + match.group(2)));
        });
        return names;
    }

    private static void pour(FileChannel file, Shell.Sink sink) {
        try (InputStream in = Format.from(file, 0)) {
            for (byte[] piece = in.readNBytes(1 << 20); piece.length > 0; piece = in.readNBytes(1 << 20)) {
                sink.accept(piece);
            }
        } catch (IOException e) {
            throw Destination.unwritable(e);
        }
    }

    private static Failure lacking(String reason) {
        return new Failure(
                Finding.error("backup-key", "a host's snapshot holds no keys, and the hosts lack what opens it")
                        .seen(reason)
                        .fix(
                                "put those files back on a control-plane host; or restore a newer snapshot, or a file that `provision backup` wrote"));
    }

    private <T> Observation<T> ask(Machine place, Probe<T> probe) {
        return new Batch(
                        Objects.requireNonNull(shells.get(place.name())),
                        place.node().binDir())
                .observe(List.of(probe))
                .get(probe);
    }
}
