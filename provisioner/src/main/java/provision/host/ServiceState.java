package provision.host;

import java.util.List;

/**
 * A service as its init system sees it.
 *
 * @param pid 0 unless it is running
 * @param command the running process's argv
 * @param summary the state in the init system's words, with how the process last ended
 */
public record ServiceState(long pid, boolean enabled, int restarts, List<String> command, String summary) {
    public boolean running() {
        return pid != 0;
    }
}
