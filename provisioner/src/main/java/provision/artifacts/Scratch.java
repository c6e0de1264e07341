package provision.artifacts;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import org.apache.commons.io.file.PathUtils;

/** A hidden folder on a target's file system, for drafts that are renamed into place. It goes on Ctrl-C too. */
final class Scratch implements AutoCloseable {
    private static final String PREFIX = ".provision-draft-";
    private static final Duration ABANDONED = Duration.ofDays(1);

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
        Scratch scratch = new Scratch(Files.createTempDirectory(parent, PREFIX));
        scratch.sweepAbandoned(parent);
        Runtime.getRuntime().addShutdownHook(scratch.atExit);
        return scratch;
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

    /** A run that was killed could not remove its own. The age is by the file system's clock, which may be a server's. */
    private void sweepAbandoned(Path parent) {
        long oldest = folder.toFile().lastModified() - ABANDONED.toMillis();
        try (DirectoryStream<Path> drafts = Files.newDirectoryStream(parent, PREFIX + "[0-9]*")) {
            for (Path draft : drafts) {
                if (draft.toFile().lastModified() < oldest) {
                    new Scratch(draft).sweep();
                }
            }
        } catch (IOException | DirectoryIteratorException ignored) {
            // They only take room.
        }
    }

    private void sweep() {
        try {
            PathUtils.deleteDirectory(folder);
        } catch (IOException ignored) {
            // Nothing reads a draft, so one that stays only takes room.
        }
    }
}
