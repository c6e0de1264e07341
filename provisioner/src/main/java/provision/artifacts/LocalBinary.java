package provision.artifacts;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** A binary that is a file on the controller. */
final class LocalBinary extends LocalFile implements Binary {
    private static final Duration TIME_LIMIT = Duration.ofSeconds(20);

    private final String name;

    private final DiskCache cache;
    private final Lazy<Optional<Elf>> elf = new Lazy<>(() -> read().flatMap(ElfFile::needs));
    private final Lazy<Optional<String>> version = new Lazy<>(this::findVersion);

    LocalBinary(String name, Path path, DiskCache cache) {
        super(path, cache);
        this.name = name;
        this.cache = cache;
    }

    @Override
    public Optional<Elf> elf() {
        return elf.get();
    }

    @Override
    public FileKind kind() {
        try (InputStream in = Files.newInputStream(path())) {
            return FileKind.of(in.readNBytes(512));
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    @Override
    public Optional<Answer> run(List<String> args) {
        // Java hands a file that the kernel refuses to /bin/sh, so its kind is settled first.
        return elf().filter(Trial::possible).flatMap(runnable -> ask(args));
    }

    /** Only an answer without complaint is kept, since a complaint quotes the arguments. */
    private Optional<Answer> ask(List<String> args) {
        String key = "answer " + name + " " + sha256() + "\0" + String.join("\0", args);
        return cache.get(key).map(text -> new Answer(0, text)).or(() -> {
            Optional<Answer> answer = Trial.run(path(), args, TIME_LIMIT);
            answer.filter(said -> said.status() == 0).ifPresent(said -> cache.put(key, said.text()));
            return answer;
        });
    }

    @Override
    public Optional<String> version() {
        return version.get();
    }

    private Optional<String> findVersion() {
        String key = "version " + name + " " + sha256();
        return cache.get(key).or(() -> {
            Optional<String> found = Versions.question(name)
                    .flatMap(this::run)
                    .flatMap(Versions::printed)
                    .or(() -> read().flatMap(bytes -> Versions.embedded(name, bytes)));
            found.ifPresent(value -> cache.put(key, value));
            return found;
        });
    }

    private Optional<ElfFile> read() {
        try {
            return ElfFile.read(path());
        } catch (IOException e) {
            throw unreadable(e);
        }
    }
}
