package provision.checks.flags;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import provision.artifacts.Answer;
import provision.artifacts.Binary;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;

/** Puts a configuration file to a binary on this machine. */
final class Trials {
    private Trials() {}

    /** @param arguments by the file's path */
    static Optional<Answer> withFile(
            String id, Binary binary, String content, Function<String, List<String>> arguments) {
        try {
            Path file = Files.createTempFile("provision-", ".conf");
            try {
                Files.writeString(file, content);
                return binary.run(arguments.apply(file.toString()));
            } finally {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new Failure(Finding.error(id, "a configuration could not be put to its daemon")
                    .seen(e.toString())
                    .fix("make room in this machine's folder for temporary files"));
        }
    }
}
