package provision.plan;

import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.diagnostic.Secret;
import provision.host.FileState;
import provision.host.Observations;
import provision.kube.EncryptionConfig;
import provision.kube.Layout;
import provision.pki.Authority;
import provision.pki.Credential;
import provision.pki.Keys;
import provision.pki.SigningKey;

/** The secrets that make a cluster what it is. They live on the control-plane hosts, and nowhere else. */
public record Trust(
        Authority cluster,
        Authority etcd,
        Authority frontProxy,
        SigningKey signer,
        Secret encryptionConfig,
        Optional<Rotation> rotation) {
    public Trust(Authority cluster, Authority etcd, Authority frontProxy, SigningKey signer, Secret encryptionConfig) {
        this(cluster, etcd, frontProxy, signer, encryptionConfig, Optional.empty());
    }

    public Secret signingKey() {
        return signer.pem();
    }

    static Trust create(Clock clock) {

        return new Trust(
                Authority.create("kubernetes", clock),
                Authority.create("etcd-ca", clock),
                Authority.create("front-proxy-ca", clock),
                SigningKey.fresh(),
                EncryptionConfig.of("key1", Keys.newEncryptionKey()).text());
    }

    /** By their names in {@link Layout}. */
    public Map<String, Authority> authorities() {
        return new TreeMap<>(Map.of(Layout.CA, cluster, Layout.ETCD_CA, etcd, Layout.FRONT_PROXY_CA, frontProxy));
    }

    /** The public keys whose tokens are accepted. */
    public String verifiers() {
        return rotation.filter(each -> each.phase() != Rotation.Phase.DROP)
                .map(each -> Stream.of(each.from(), each.to()))
                .orElseGet(() -> Stream.of(this))
                .map(each -> Keys.publicKey(each.signingKey()).orElseThrow())
                .distinct()
                .collect(Collectors.joining());
    }

    /** By their paths on a control-plane host. */
    public Map<String, Secret> files() {
        Map<String, Secret> files = new TreeMap<>();
        authorities().forEach((name, authority) -> {
            files.put(
                    Layout.certificate(name), new Secret(authority.credential().certificate()));
            files.put(Layout.key(name), authority.credential().key());
        });
        files.put(Layout.SIGNING_KEY, signingKey());
        files.put(Layout.ENCRYPTION_CONFIG, encryptionConfig);
        return files;
    }

    /** Throws an {@link IllegalArgumentException} if a file is missing or unusable. */
    public static Trust of(Map<String, Secret> files) {
        return read(path -> Optional.ofNullable(files.get(path)))
                .orElseThrow(() -> new IllegalArgumentException(
                        "it lacks a sound " + String.join(", ", flaws(path -> Optional.ofNullable(files.get(path))))));
    }

    static Function<String, Optional<Secret>> on(Observations seen) {
        return path -> seen.get(FileState.withContent(path)).ignoringUnknown().map(FileState::content);
    }

    static List<String> paths() {
        return Stream.concat(
                        Stream.of(Layout.CA, Layout.ETCD_CA, Layout.FRONT_PROXY_CA)
                                .flatMap(name -> Stream.of(Layout.certificate(name), Layout.key(name))),
                        Stream.of(Layout.SIGNING_KEY, Layout.ENCRYPTION_CONFIG))
                .toList();
    }

    /** What one host holds, if that is complete and sound. */
    static Optional<Trust> read(Function<String, Optional<Secret>> files) {
        Optional<Authority> cluster = authority(files, Layout.CA);
        Optional<Authority> etcd = authority(files, Layout.ETCD_CA);
        Optional<Authority> frontProxy = authority(files, Layout.FRONT_PROXY_CA);
        Optional<Secret> signing = signingKey(files);
        Optional<Secret> encryption = encryptionConfig(files);
        if (Stream.of(cluster, etcd, frontProxy, signing, encryption).anyMatch(Optional::isEmpty)) {
            return Optional.empty();
        }
        return Optional.of(
                new Trust(cluster.get(), etcd.get(), frontProxy.get(), SigningKey.of(signing.get()), encryption.get()));
    }

    /** The files that keep {@link #read} from succeeding. */
    static List<String> flaws(Function<String, Optional<Secret>> files) {
        List<String> flaws = new ArrayList<>();
        Stream.of(Layout.CA, Layout.ETCD_CA, Layout.FRONT_PROXY_CA)
                .filter(name -> authority(files, name).isEmpty())
                .forEach(name -> flaws.add(Layout.certificate(name) + " with its .key"));
        if (signingKey(files).isEmpty()) {
            flaws.add(Layout.SIGNING_KEY);
        }
        if (encryptionConfig(files).isEmpty()) {
            flaws.add(Layout.ENCRYPTION_CONFIG);
        }
        return flaws;
    }

    /** The files in which two sets differ. */
    List<String> differences(Trust other) {
        Map<String, Function<Trust, Object>> parts = new TreeMap<>(Map.of(
                Layout.certificate(Layout.CA),
                trust -> trust.cluster.credential(),
                Layout.certificate(Layout.ETCD_CA),
                trust -> trust.etcd.credential(),
                Layout.certificate(Layout.FRONT_PROXY_CA),
                trust -> trust.frontProxy.credential(),
                Layout.SIGNING_KEY,
                Trust::signingKey,
                Layout.ENCRYPTION_CONFIG,
                Trust::encryptionConfig));
        parts.values().removeIf(part -> part.apply(this).equals(part.apply(other)));
        return List.copyOf(parts.keySet());
    }

    private static Optional<Secret> signingKey(Function<String, Optional<Secret>> files) {
        return files.apply(Layout.SIGNING_KEY).filter(key -> Keys.publicKey(key).isPresent());
    }

    private static Optional<Secret> encryptionConfig(Function<String, Optional<Secret>> files) {
        return files.apply(Layout.ENCRYPTION_CONFIG)
                .filter(text -> text.reveal().contains("providers"));
    }

    private static Optional<Authority> authority(Function<String, Optional<Secret>> files, String name) {
        return files.apply(Layout.certificate(name))
                .flatMap(certificate -> files.apply(Layout.key(name))
                        .flatMap(key -> Authority.load(new Credential(certificate.reveal(), key))));
    }
}
