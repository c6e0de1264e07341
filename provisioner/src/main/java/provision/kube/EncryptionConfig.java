package provision.kube;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import provision.diagnostic.Secret;

/** An EncryptionConfiguration for Secrets alone. The first provider writes, and each of them reads. */
public record EncryptionConfig(List<Map<?, ?>> providers) {
    private static final String IDENTITY = "identity";
    private static final String SECRETBOX = "secretbox";

    public static EncryptionConfig of(String keyName, Secret key) {
        return new EncryptionConfig(List.of(
                Documents.map(
                        SECRETBOX,
                        Documents.map("keys", List.of(Documents.map("name", keyName, "secret", key.reveal())))),
                Documents.map(IDENTITY, Map.of())));
    }

    /** Empty for one that was edited to cover more, or to write with another provider. */
    public static Optional<EncryptionConfig> parse(Secret text) {
        if (Documents.fromYaml(text.reveal()).map(file -> file.get("resources")).orElse(null) instanceof List<?> entries
                && entries.size() == 1
                && entries.get(0) instanceof Map<?, ?> entry
                && List.of("secrets").equals(entry.get("resources"))
                && entry.get("providers") instanceof List<?> listed
                && Documents.tree(listed).path(0).has(SECRETBOX)) {
            return Optional.of(new EncryptionConfig(listed.stream()
                    .<Map<?, ?>>flatMap(each -> each instanceof Map<?, ?> map ? Stream.of(map) : Stream.empty())
                    .toList()));
        }
        return Optional.empty();
    }

    /** The same, able to read what the other has written. */
    public EncryptionConfig alsoReading(EncryptionConfig other) {
        return new EncryptionConfig(Stream.concat(providers.stream(), other.providers.stream())
                .distinct()
                .sorted(Comparator.comparing(provider -> provider.containsKey(IDENTITY)))
                .toList());
    }

    /** As "provider:name", the writing one first. */
    public List<String> keyNames() {
        return providers.stream()
                .flatMap(provider -> Documents.tree(provider).propertyStream())
                .flatMap(provider -> Documents.elements(provider.getValue().path("keys"))
                        .map(key -> provider.getKey() + ":" + key.path("name").asText()))
                .toList();
    }

    public Secret text() {
        return new Secret(Documents.yaml(Documents.map(
                "apiVersion", "apiserver.config.k8s.io/v1",
                "kind", "EncryptionConfiguration",
                "resources", List.of(Documents.map("resources", List.of("secrets"), "providers", providers)))));
    }

    @Override
    public String toString() {
        return keyNames().toString();
    }
}
