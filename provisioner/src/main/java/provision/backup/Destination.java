package provision.backup;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.io.AtomicFile;
import provision.io.FileError;

/** Where a backup goes. It is written beside that place, and nothing that was there is lost. */
final class Destination implements AutoCloseable {
    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'").withZone(ZoneOffset.UTC);

    private final Path file;
    private final Path folder;
    private final String draftPrefix;

    private Destination(Path file) {
        this.file = file;
        this.folder = Objects.requireNonNullElse(file.getParent(), file);
        this.draftPrefix = "." + file.getFileName() + ".partial-";
    }

    /** Changes nothing. Throws a failure if something other than a backup or an empty file is there. */
    static Destination of(Path named) {
        try {
            if (!Files.exists(named, LinkOption.NOFOLLOW_LINKS)) {
                return new Destination(named.toAbsolutePath());
            }
            if (Files.isRegularFile(named) && (Files.size(named) == 0 || claims(named))) {
                return new Destination(named.toRealPath());
            }
        } catch (IOException e) {
            throw unwritable(e);
        }
        throw new Failure(Finding.error("backup-file", "the backup would replace something that is not a backup")
                .seen(named + (Files.isDirectory(named) ? " is a folder" : " exists, and is not one"))
                .fix("name a file that does not exist yet, or an earlier backup; for a folder, add --keep N"));
    }

    private static boolean claims(Path file) throws IOException {
        try (FileChannel bytes = FileChannel.open(file)) {
            return Format.claims(bytes) || Age.claims(bytes);
        }
    }

    /** A new file, for its owner alone from the first byte. */
    static FileChannel create(Path file, OpenOption... more) throws IOException {
        return FileChannel.open(
                file,
                Stream.concat(
                                Stream.of(
                                        StandardOpenOption.CREATE_NEW,
                                        StandardOpenOption.READ,
                                        StandardOpenOption.WRITE),
                                Stream.of(more))
                        .collect(Collectors.toSet()),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }

    /** On Unix the name goes as the file is opened, so not even a kill leaves it behind. */
    static FileChannel nameless(Path folder) throws IOException {
        return create(
                (Files.isDirectory(folder)
                                ? folder
                                : FileUtils.getTempDirectory().toPath())
                        .resolve("." + UUID.randomUUID()),
                StandardOpenOption.DELETE_ON_CLOSE);
    }

    /** A missing folder may be a disk that is not mounted. */
    void requireFolder() {
        if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
            throw new Failure(Finding.error("backup-file", "the backup cannot be written")
                    .seen(folder + (Files.isDirectory(folder) ? " is not writable" : " is not a folder"))
                    .fix("create or mount that folder, or name a file in another"));
        }
    }

    /** An empty file to write to. The drafts of runs that were killed are deleted first: they hold keys. */
    FileChannel newDraft() throws IOException {
        try (DirectoryStream<Path> abandoned = Files.newDirectoryStream(folder, this::isAbandoned)) {
            for (Path old : abandoned) {
                Files.deleteIfExists(old);
            }
        }
        Files.deleteIfExists(draft());
        return create(draft());
    }

    private Path draft() {
        return folder.resolve(draftPrefix + ProcessHandle.current().pid());
    }

    private boolean isAbandoned(Path other) {
        String name = String.valueOf(other.getFileName());
        // In a folder of backups, each has another time in its name.
        String process = name.startsWith(draftPrefix) || name.startsWith("." + Shelf.PREFIX)
                ? name.replaceFirst(".*\\.partial-", "")
                : "";
        return process.matches("\\d{1,18}")
                && ProcessHandle.of(Long.parseLong(process)).isEmpty();
    }

    /** Gives the draft its name, and returns where an earlier backup of that name now is. */
    Optional<Path> publish() throws IOException {
        of(file);
        Optional<Path> earlier = Files.exists(file) && Files.size(file) > 0 ? Optional.of(keep()) : Optional.empty();
        AtomicFile.publish(draft(), file);
        try (FileChannel names = FileChannel.open(folder)) {
            names.force(true);
        } catch (IOException e) {
            // Some network file systems cannot sync a folder; the file itself is on disk.
        }
        return earlier;
    }

    /** A second link, where the file system has them, leaves no instant without a backup under the name. */
    private Path keep() throws IOException {
        String stem =
                file.getFileName() + "." + stamp(Files.getLastModifiedTime(file).toInstant());
        Path kept = folder.resolve(stem);
        for (int number = 2; Files.exists(kept, LinkOption.NOFOLLOW_LINKS); number++) {
            kept = folder.resolve(stem + "." + number);
        }
        try {
            return Files.createLink(kept, file);
        } catch (IOException | UnsupportedOperationException e) {
            return Files.move(file, kept);
        }
    }

    @Override
    public void close() throws IOException {
        Files.deleteIfExists(draft());
    }

    /** A time as part of a file's name. */
    static String stamp(Instant time) {
        return STAMP.format(time);
    }

    static Instant time(String stamp) {
        return STAMP.parse(stamp, Instant::from);
    }

    static Failure unwritable(IOException e) {
        return new Failure(Finding.error("backup-file", "the backup cannot be written")
                .seen(FileError.describe(e))
                .fix("free some space there, or name a file in another folder; an earlier backup is untouched"));
    }
}
