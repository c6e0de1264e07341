package provision.report;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.io.AtomicFile;
import provision.journal.RecordedRun;

/** Puts a run's page on disk: whole or not at all, private, and never in place of a file of another kind. */
public final class PageFile {
    private PageFile() {}

    /** The target must be an absolute path. */
    public static void write(RecordedRun run, Path target) {
        try {
            AtomicFile.write(place(target), Page.of(run));
        } catch (IOException e) {
            throw new Failure(Finding.error("report-unwritable", "the page cannot be written")
                    .seen(target + ": " + reason(e))
                    .fix("name a file in a folder that exists, that you may write to, and that has free space"));
        }
    }

    /** A link stays a link: the file behind it is replaced. */
    private static Path place(Path target) throws IOException {
        if (!Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
            return target;
        }
        if (Files.isDirectory(target)) {
            throw new Failure(Finding.error("report-unwritable", "the page's name is that of a folder")
                    .seen(target.toString())
                    .fix("name a file, such as " + target.resolve("report.html").normalize()));
        }
        if (!Files.isRegularFile(target) || !isEmptyOrPage(target)) {
            throw new Failure(Finding.error("report-overwrite", "the file exists, and is not a report")
                    .seen(target + " was left as it is")
                    .fix("name another file, or remove this one first; an inventory goes after -i"));
        }
        return target.toRealPath();
    }

    /** An empty file is what mktemp leaves, and has nothing to lose. */
    private static boolean isEmptyOrPage(Path file) throws IOException {
        byte[] opening = Page.OPENING.getBytes(StandardCharsets.UTF_8);
        try (InputStream in = Files.newInputStream(file)) {
            byte[] found = in.readNBytes(opening.length);
            return found.length == 0 || Arrays.equals(found, opening);
        }
    }

    private static String reason(IOException cause) {
        if (cause instanceof AccessDeniedException) {
            return "permission denied";
        }
        if (cause instanceof NoSuchFileException) {
            return "its folder does not exist";
        }
        String reason = cause instanceof FileSystemException refusal ? refusal.getReason() : cause.getMessage();
        return Objects.toString(reason, cause.getClass().getSimpleName());
    }
}
