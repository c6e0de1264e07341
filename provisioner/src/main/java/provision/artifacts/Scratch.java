package provision.artifacts;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Objects;
import java.util.stream.Stream;

/** A hidden folder on a target's file system, for drafts that are renamed into place. It goes on Ctrl-C too. */
final class Scratch implements AutoCloseable {
    private final Path folder;
    private final Thread atExit = new Thread(this::sweep);

    private Scratch(Path folder) {
        this.folder = folder;
    }

    static Scratch beside(Path target) throws IOException {
        Path parent = Objects.requireNonNullElse(target.toAbsolutePath().getParent(), target);
        if (!Files.isDirectory(parent)) {
            Files.createDirectories(parent);
        }
        Scratch scratch = new Scratch(Files.createTempDirectory(parent, ".provision-draft-"));
        Runtime.getRuntime().addShutdownHook(scratch.atExit);
        return scratch;
    }

    /** The JDK gives only a path as the message of the commonest faults. */
    static String reason(Exception fault) {
        String what = fault instanceof AccessDeniedException
                ? ": permission denied"
                : fault instanceof NoSuchFileException
                        ? ": no such file or folder"
                        : fault instanceof FileAlreadyExistsException ? ": a file is in the way" : "";
        return fault.getMessage() + what;
    }

    Path folder() {
        return folder;
    }

    @Override
    public void close() {
        sweep();
        try {
            Runtime.getRuntime().removeShutdownHook(atExit);
        } catch (IllegalStateException ignored) {
            // The program is ending already.
        }
    }

    private void sweep() {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(file);
            }
        } catch (IOException | UncheckedIOException ignored) {
            // Nothing reads a draft, so one that stays only takes room.
        }
    }
}
