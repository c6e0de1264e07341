package provision.io;

import java.nio.charset.StandardCharsets;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;

/** The text files that ship in the jar. */
public final class JarText {
    private JarText() {}

    /** The file of this name below {@code resources/provision}. */
    public static String read(String name) {
        return Uncheck.get(() -> IOUtils.resourceToString("/provision/" + name, StandardCharsets.UTF_8));
    }

    public static boolean exists(String name) {
        return JarText.class.getResource("/provision/" + name) != null;
    }
}
