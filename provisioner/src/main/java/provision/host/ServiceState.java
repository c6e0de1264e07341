package provision.host;

import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/**
 * A service as its init system sees it.
 *
 * @param pid 0 unless it is running
 * @param stopped whether it is down because it was told to stop or never to start, and not because it crashed
 * @param command the running process's argv
 * @param summary the state in the init system's words, with how the process last ended
 */
public record ServiceState(
        long pid, boolean stopped, boolean enabled, int restarts, List<String> command, String summary) {
    public boolean running() {
        return pid != 0;
    }

    /** The value that the running process was last given for a flag. */
    public Optional<String> flag(String name) {
        String prefix = "--" + name + "=";
        return command.stream()
                .filter(word -> word.startsWith(prefix))
                .map(word -> word.substring(prefix.length()))
                .reduce((first, last) -> last);
    }

    /** Reads a /proc/PID/cmdline in base64. */
    static List<String> arguments(String encoded) {
        String argv = new String(Base64.getDecoder().decode(encoded), StandardCharsets.UTF_8);
        return argv.isEmpty()
                ? List.of()
                : List.of(argv.substring(0, argv.length() - 1).split("\0", -1));
    }
}
