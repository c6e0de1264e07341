package provision.artifacts;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A program on the controller. Reading one that is unreadable throws a failure. */
public interface Binary {
    Path path();

    long size();

    String sha256();

    /** Empty for a file that is not ELF, or is cut short. */
    Optional<Elf> elf();

    /** What the file is instead, where {@link #elf()} is empty. */
    default FileKind kind() {
        return FileKind.OTHER;
    }

    /**
     * Runs it here, with a time limit, in an empty folder and a clean environment. Empty if it cannot run on this
     * machine or does not end in time.
     */
    Optional<Answer> run(List<String> args);

    /** Without the "v": what it prints, else what its bytes say. */
    Optional<String> version();
}
