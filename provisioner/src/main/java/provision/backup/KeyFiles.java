package provision.backup;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import provision.diagnostic.Secret;
import provision.kube.Layout;
import provision.pki.Authority;
import provision.pki.Credential;
import provision.pki.Keys;
import provision.pki.SigningKey;
import provision.plan.Trust;

/** The cluster's keys as files, by their paths on a control-plane host. */
final class KeyFiles {
    private KeyFiles() {}

    static Map<String, Secret> of(Trust trust) {
        Map<String, Secret> files = new TreeMap<>();
        Map.of(Layout.CA, trust.cluster(), Layout.ETCD_CA, trust.etcd(), Layout.FRONT_PROXY_CA, trust.frontProxy())
                .forEach((name, authority) -> {
                    files.put(
                            Layout.certificate(name),
                            new Secret(authority.credential().certificate()));
                    files.put(Layout.key(name), authority.credential().key());
                });
        files.put(Layout.SIGNING_KEY, trust.signingKey());
        files.put(Layout.ENCRYPTION_CONFIG, trust.encryptionConfig());
        return files;
    }

    /** @throws IllegalArgumentException if a file is missing or unusable */
    static Trust read(Map<String, Secret> files) {
        Secret signingKey = file(files, Layout.SIGNING_KEY);
        if (Keys.publicKey(signingKey).isEmpty()) {
            throw new IllegalArgumentException(Layout.SIGNING_KEY + " is no RSA key");
        }
        return new Trust(
                authority(files, Layout.CA),
                authority(files, Layout.ETCD_CA),
                authority(files, Layout.FRONT_PROXY_CA),
                SigningKey.of(signingKey),
                file(files, Layout.ENCRYPTION_CONFIG));
    }

    private static Authority authority(Map<String, Secret> files, String name) {
        String certificate = Layout.certificate(name);
        return Authority.load(new Credential(file(files, certificate).reveal(), file(files, Layout.key(name))))
                .orElseThrow(() -> new IllegalArgumentException(certificate + " and its key make no CA"));
    }

    private static Secret file(Map<String, Secret> files, String path) {
        return Optional.ofNullable(files.get(path)).orElseThrow(() -> new IllegalArgumentException("it lacks " + path));
    }
}
