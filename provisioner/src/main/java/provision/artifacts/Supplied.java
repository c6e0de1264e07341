package provision.artifacts;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import provision.diagnostic.Finding;

/**
 * Puts what sources delivered before what {@code artifacts_dir} holds. What a source took and did not deliver does not
 * fall back: the user would get a binary that they meant to replace.
 */
public final class Supplied implements Artifacts {
    private final Artifacts rest;
    private final Set<ArtifactRequest> taken = new HashSet<>();
    private final Map<ArtifactRequest, String> released = new HashMap<>();
    private final Map<ArtifactRequest, Path> files = new HashMap<>();
    private final List<Finding> findings = new ArrayList<>();

    private final Set<ArtifactRequest> foreseen = new HashSet<>();

    private Supplied(Artifacts rest) {
        this.rest = rest;
    }

    public static Supplied obtain(
            Artifacts rest, List<Source> sources, List<ArtifactRequest> wants, Consumer<Progress> progress)
            throws InterruptedException {
        Supplied supplied = new Supplied(rest);
        supplied.findings.addAll(supplied.add(sources, wants, progress));
        return supplied;
    }

    /** A further round. Its findings are the caller's to report. */
    public List<Finding> add(List<Source> sources, List<ArtifactRequest> wants, Consumer<Progress> progress)
            throws InterruptedException {
        List<Finding> found = new ArrayList<>();
        for (Source source : sources) {
            List<ArtifactRequest> its = wants.stream()
                    .filter(want -> !taken.contains(want) && source.takes(want))
                    .toList();
            if (!its.isEmpty()) {
                Supply supply = source.obtain(its, progress);
                taken.addAll(its);
                files.putAll(supply.files());
                released.putAll(supply.released());
                found.addAll(supply.findings());
            }
        }
        return found;
    }

    /** A copy in which binaries that are yet to be made have a stand-in. */
    public Supplied foreseeing(List<ArtifactRequest> pending) {
        Supplied copy = new Supplied(rest);
        copy.taken.addAll(taken);
        copy.released.putAll(released);
        copy.files.putAll(files);
        copy.foreseen.addAll(pending);
        return copy;
    }

    public List<Finding> findings() {
        return List.copyOf(findings);
    }

    @Override
    public boolean sourced(String name, String arch) {
        return want(name, arch).isPresent();
    }

    @Override
    public Optional<String> release(String name, String arch) {
        return want(name, arch)
                .filter(released::containsKey)
                .map(ArtifactRequest::version)
                .filter(version -> !version.isEmpty());
    }

    @Override
    public String imageDigest(String name, String arch) {
        return want(name, arch).map(released::get).orElse("");
    }

    @Override
    public Optional<Binary> binary(String name, String arch) {
        if (want(name, arch).filter(foreseen::contains).isPresent()) {
            return Optional.of(StandIn.unmade(name));
        }
        return sourced(name, arch)
                ? want(name, arch).map(files::get).map(file -> rest.program(name, file))
                : rest.binary(name, arch);
    }

    @Override
    public Optional<Image> image(String role, String arch) {
        return sourced(role, arch) ? want(role, arch).map(files::get).map(rest::archive) : rest.image(role, arch);
    }

    @Override
    public Binary program(String name, Path file) {
        return rest.program(name, file);
    }

    @Override
    public Image archive(Path file) {
        return rest.archive(file);
    }

    @Override
    public List<Image> preloads(List<Path> named) {
        return rest.preloads(named);
    }

    @Override
    public List<StatedSum> statedSums(Path file) {
        return files.containsValue(file) ? List.of() : rest.statedSums(file);
    }

    @Override
    public String searched(String name, String arch) {
        return rest.searched(name, arch);
    }

    private Optional<ArtifactRequest> want(String name, String arch) {
        return taken.stream().filter(want -> want.is(name, arch)).findFirst();
    }
}
