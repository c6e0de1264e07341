package provision.cli;

import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import provision.report.Screen;
import provision.ssh.Prompter;

/**
 * What the process was started with. Each sink takes text without its final newline.
 *
 * @param screen the one that both sinks write to, if they do
 */
record Surroundings(
        Consumer<String> out,
        Consumer<String> err,
        Prompter prompter,
        Map<String, String> environment,
        Clock clock,
        @Nullable Screen screen) {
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
