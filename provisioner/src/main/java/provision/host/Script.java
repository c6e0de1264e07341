package provision.host;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import provision.ssh.ShellWords;

/** A shell script from the jar, with its arguments. It may call the functions of {@code library.sh}. */
public record Script(String text) {
    public static Script of(String name, String... arguments) {
        return of(name, List.of(arguments));
    }

    public static Script of(String name, List<String> arguments) {
        return new Script("set -- " + ShellWords.join(arguments) + "\n" + source(name));
    }

    /** A script's text as it is stored. */
    public static String source(String name) {
        try (InputStream in = Script.class.getResourceAsStream("/provision/scripts/" + name + ".sh")) {
            return new String(Objects.requireNonNull(in, name).readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The text to send to a host whose binaries are in the given folder. */
    public String standalone(String binDir) {
        return library(binDir) + text;
    }

    static String library(String binDir) {
        return "BIN_DIR=" + ShellWords.quote(binDir) + "\n" + source("library");
    }
}
