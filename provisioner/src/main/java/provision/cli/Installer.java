package provision.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import provision.engine.Event;
import provision.engine.KubeconfigStore;
import provision.engine.Outcome;
import provision.engine.Request;
import provision.engine.ResolvedArtifacts;
import provision.plan.Check;
import provision.plan.Stage;
import provision.ssh.Connector;
import provision.ssh.SshOptions;

/** The built-in stages and checks, and the way to real hosts. */
interface Installer {
    List<Stage> stages();

    List<Check> preflight();

    Outcome run(Request request, SshOptions ssh, Path cache, KubeconfigStore store, Consumer<Event> listener);

    /** Obtains what the hosts need: for those architectures, or with none given for the hosts' own. */
    ResolvedArtifacts stock(
            Request request,
            List<String> architectures,
            boolean builtOnly,
            SshOptions ssh,
            Path cache,
            Consumer<Event> listener)
            throws InterruptedException;

    Connector connector(SshOptions ssh);
}
