package provision.ssh;

import java.util.List;

/** Opens root shells over SSH. */
public final class SshConnector implements Connector {
    private final SshOptions options;

    public SshConnector(SshOptions options) {
        this.options = options;
    }

    @Override
    public Connections connect(List<SshTarget> targets, int forks) {
        throw new UnsupportedOperationException("cannot connect yet from " + options.home());
    }

    @Override
    public void close() {}
}
