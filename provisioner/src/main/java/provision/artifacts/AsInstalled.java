package provision.artifacts;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Lets {@code status} work with an empty cache and no network: a release that is not on the controller is known by the
 * sum in a host's receipt for that same version. Nothing can be installed from it.
 *
 * @param hosts by architecture
 */
public record AsInstalled(Artifacts rest, Releases releases, Map<String, List<Holdings>> hosts) implements Artifacts {

    @Override
    public Optional<Binary> binary(String name, String arch) {
        return rest.binary(name, arch).or(() -> receipt(name, arch).map(receipt -> absent(receipt, List.of())));
    }

    @Override
    public Optional<Image> image(String role, String arch) {
        return rest.image(role, arch)
                .or(() -> receipt(role, arch)
                        .flatMap(receipt -> releases.holding(role)
                                .map(release -> absent(
                                        receipt,
                                        List.of(release.reference(
                                                new ArtifactRequest(role, arch, receipt.version())))))));
    }

    @Override
    public Image archive(Path file) {
        return rest.archive(file);
    }

    @Override
    public Binary program(String name, Path file) {
        return rest.program(name, file);
    }

    @Override
    public String searched(String name, String arch) {
        return rest.searched(name, arch);
    }

    @Override
    public boolean sourced(String name, String arch) {
        return rest.sourced(name, arch);
    }

    @Override
    public Optional<String> release(String name, String arch) {
        return rest.release(name, arch);
    }

    private Optional<Receipt> receipt(String name, String arch) {
        return hosts.getOrDefault(arch, List.of()).stream()
                .flatMap(host -> host.receipt(name).stream())
                .filter(receipt -> rest.release(name, arch)
                        .filter(receipt.version()::equals)
                        .isPresent())
                .findFirst();
    }

    private static StandIn absent(Receipt receipt, List<String> references) {
        return new StandIn(Path.of(Receipt.PATH), receipt.sha256(), Optional.of(receipt.version()), references);
    }
}
