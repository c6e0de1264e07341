package provision.inventory;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Objects;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;

/** A path on the controller, as a user writes it. */
public final class UserPath {
    private UserPath() {}

    /** Expands {@code ~}, and starts a relative path at the folder of the file in which it is written. */
    public static Path of(String text, Origin origin) {
        try {
            if (text.equals("~") || text.startsWith("~/")) {
                String home = Objects.requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home"));
                return Path.of(home, text.substring(1));
            }
            return Path.of(origin.file()).resolveSibling(text);
        } catch (InvalidPathException e) {
            throw new Failure(Finding.error("file-unreadable", "a path cannot be used on this machine")
                    .seen(e.getReason())
                    .from(origin)
                    .fix("remove control characters from it; for accents, run with LC_ALL=C.UTF-8"));
        }
    }
}
