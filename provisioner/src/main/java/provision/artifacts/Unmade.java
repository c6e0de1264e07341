package provision.artifacts;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Stands for a binary that is yet to be built, where a plan is only shown. It equals no file on any host. */
record Unmade(String name) implements Binary {
    @Override
    public Path path() {
        return Path.of("the pending build of " + name);
    }

    @Override
    public long size() {
        return 0;
    }

    @Override
    public String sha256() {
        return "unknown";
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
    public Optional<String> version() {
        return Optional.empty();
    }
}
