package provision.cli;

import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.function.Consumer;
import provision.ssh.Prompter;

/** What the process was started with. Each sink takes text without its final newline. */
record Surroundings(
        Consumer<String> out, Consumer<String> err, Prompter prompter, Map<String, String> environment, Clock clock) {
    Path home() {
        String home = environment.getOrDefault("HOME", "");
        return Path.of(home.isEmpty() ? System.getProperty("user.home") : home);
    }

    /** The XDG specification says to ignore a relative path. */
    Path cache() {
        Path base = Path.of(environment.getOrDefault("XDG_CACHE_HOME", ""));
        return (base.isAbsolute() ? base : home().resolve(".cache")).resolve("provision");
    }

    /** A shell leaves the tilde in {@code --private-key=~/key} alone. */
    Path path(String text) {
        return text.startsWith("~/") ? home().resolve(text.substring(2)) : Path.of(text);
    }
}
