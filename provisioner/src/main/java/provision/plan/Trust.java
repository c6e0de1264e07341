package provision.plan;

import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import provision.diagnostic.Secret;
import provision.host.FileState;
import provision.host.Observations;
import provision.kube.Documents;
import provision.kube.Layout;
import provision.pki.Authority;
import provision.pki.Credential;
import provision.pki.Keys;
import provision.pki.SigningKey;

/** The secrets that make a cluster what it is. They live on the control-plane hosts, and nowhere else. */
public record Trust(
        Authority cluster, Authority etcd, Authority frontProxy, SigningKey signer, Secret encryptionConfig) {

    public Secret signingKey() {
        return signer.pem();
    }

    static Trust create(Clock clock) {
        Map<String, Object> key =
                Documents.map("name", "key1", "secret", Keys.newEncryptionKey().reveal());
        List<Object> providers = List.of(
                Documents.map("secretbox", Documents.map("keys", List.of(key))), Documents.map("identity", Map.of()));
        return new Trust(
                Authority.create("kubernetes", clock),
                Authority.create("etcd-ca", clock),
                Authority.create("front-proxy-ca", clock),
                SigningKey.fresh(),
                new Secret(Documents.yaml(Documents.map(
                        "apiVersion", "apiserver.config.k8s.io/v1",
                        "kind", "EncryptionConfiguration",
                        "resources",
                                List.of(Documents.map("resources", List.of("secrets"), "providers", providers))))));
    }

    static List<String> paths() {
        return Stream.concat(
                        Stream.of(Layout.CA, Layout.ETCD_CA, Layout.FRONT_PROXY_CA)
                                .flatMap(name -> Stream.of(Layout.certificate(name), Layout.key(name))),
                        Stream.of(Layout.SIGNING_KEY, Layout.ENCRYPTION_CONFIG))
                .toList();
    }

    /** What one host holds, if that is complete and sound. */
    static Optional<Trust> read(Observations seen) {
        Optional<Authority> cluster = authority(seen, Layout.CA);
        Optional<Authority> etcd = authority(seen, Layout.ETCD_CA);
        Optional<Authority> frontProxy = authority(seen, Layout.FRONT_PROXY_CA);
        Optional<Secret> signing = signingKey(seen);
        Optional<Secret> encryption = encryptionConfig(seen);
        if (Stream.of(cluster, etcd, frontProxy, signing, encryption).anyMatch(Optional::isEmpty)) {
            return Optional.empty();
        }
        return Optional.of(
                new Trust(cluster.get(), etcd.get(), frontProxy.get(), SigningKey.of(signing.get()), encryption.get()));
    }

    /** The files that keep {@link #read} from succeeding. */
    static List<String> flaws(Observations seen) {
        List<String> flaws = new ArrayList<>();
        Stream.of(Layout.CA, Layout.ETCD_CA, Layout.FRONT_PROXY_CA)
                .filter(name -> authority(seen, name).isEmpty())
                .forEach(name -> flaws.add(Layout.certificate(name) + " with its .key"));
        if (signingKey(seen).isEmpty()) {
            flaws.add(Layout.SIGNING_KEY);
        }
        if (encryptionConfig(seen).isEmpty()) {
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

    private static Optional<Secret> signingKey(Observations seen) {
        return content(seen, Layout.SIGNING_KEY)
                .filter(key -> Keys.publicKey(key).isPresent());
    }

    private static Optional<Secret> encryptionConfig(Observations seen) {
        return content(seen, Layout.ENCRYPTION_CONFIG)
                .filter(text -> text.reveal().contains("providers"));
    }

    private static Optional<Authority> authority(Observations seen, String name) {
        return content(seen, Layout.certificate(name))
                .flatMap(certificate -> content(seen, Layout.key(name))
                        .flatMap(key -> Authority.load(new Credential(certificate.reveal(), key))));
    }

    private static Optional<Secret> content(Observations seen, String path) {
        return seen.get(FileState.withContent(path)).ignoringUnknown().map(FileState::content);
    }
}
