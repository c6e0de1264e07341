package provision.artifacts;

import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Stands for a file that is not on the controller, where it is only compared or a plan only shown. */
record StandIn(Path path, String sha256, Optional<String> version, List<String> references) implements Binary, Image {

    /** A binary that is yet to be built. It equals no file on any host. */
    static StandIn unmade(String name) {
        return new StandIn(Path.of("the pending build of " + name), "unknown", Optional.empty(), List.of());
    }

    @Override
    public long size() {
        return 0;
    }

    @Override
    public Optional<Elf> elf() {
        return Optional.empty();
    }

    @Override
    public Optional<Answer> run(List<String> args) {
        return Optional.empty();
    }

    @Override
    public Optional<String> arch() {
        return Optional.empty();
    }

    @Override
    public InputStream open() {
        throw new IllegalStateException("not on this machine: " + path);
    }
}
