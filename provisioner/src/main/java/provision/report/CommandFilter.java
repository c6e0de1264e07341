package provision.report;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import provision.engine.Event;

/** Picks the remote commands to show. Waits poll, so a probe is shown once until its host is next changed. */
final class CommandFilter {
    private final RemoteCommands wanted;
    private final Map<String, Set<String>> probed = new HashMap<>();

    CommandFilter(RemoteCommands wanted) {
        this.wanted = wanted;
    }

    boolean admits(Event event) {
        if (wanted == RemoteCommands.HIDDEN) {
            return false;
        }
        if (!(event instanceof Event.Command command)) {
            return event instanceof Event.Sending sending && sending.ended();
        }
        if (!command.probe()) {
            probed.remove(command.host());
            return true;
        }
        return wanted == RemoteCommands.ALL
                && probed.computeIfAbsent(command.host(), host -> new HashSet<>())
                        .add(command.line());
    }
}
