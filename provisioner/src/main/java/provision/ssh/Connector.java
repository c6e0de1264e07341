package provision.ssh;

import java.util.List;
import java.util.Map;
import provision.diagnostic.Finding;

/** Opens root shells. */
public interface Connector extends AutoCloseable {
    /** Connects to all targets, at most {@code forks} at a time. A host that fails gives one error and no shell. */
    Connections connect(List<SshTarget> targets, int forks);

    /** The target with its route, if that can be worked out. It connects to nothing. */
    default SshTarget routed(SshTarget target) {
        return target;
    }

    /** Closes every shell that was opened. */
    @Override
    void close();

    /** The shells by inventory name, and what went wrong or deserves a warning. */
    record Connections(Map<String, Shell> shells, List<Finding> findings) {}
}
