package provision.cli;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/** Which build of provision this is. */
final class BuildInfo {
    private BuildInfo() {}

    static String line() {
        // A checkout's launcher knows better than the jar, which a commit alone does not rebuild.
        String current = System.getProperty("provision.commit", "");
        String commit = current.isEmpty() ? builtFrom() : current;
        return "provision " + Objects.toString(BuildInfo.class.getPackage().getImplementationVersion(), "(unpackaged)")
                + (commit.isEmpty() ? "" : " (commit " + commit + ")");
    }

    private static String builtFrom() {
        try (InputStream commit = BuildInfo.class.getResourceAsStream("commit")) {
            return commit == null ? "" : new String(commit.readAllBytes(), StandardCharsets.UTF_8).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
