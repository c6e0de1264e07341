package provision.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import provision.cluster.Cluster;
import provision.cluster.Node;
import provision.components.AdminKubeconfig;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.diagnostic.Secret;
import provision.journal.StateFolder;
import provision.ssh.ShellWords;

/** The state folder's kubeconfig, as the commands speak of it. */
record KubeconfigFile(StateFolder state) {
    Path path() {
        return state.kubeconfig().normalize();
    }

    AdminKubeconfig read() {
        return AdminKubeconfig.read(state.readKubeconfig(), Optional.empty());
    }

    Optional<Finding> fault() {
        return read().fault().map(finding -> finding.from(new Origin(path().toString(), 0, "")));
    }

    /** Names the tunnel, if there is one, and returns the command to run next; null if the file is of no use. */
    @Nullable
    String hint(Session session) {
        AdminKubeconfig kubeconfig = read();
        if (!Files.exists(path()) || kubeconfig.fault().isPresent()) {
            return null;
        }
        String when = kubeconfig.currentContext().equals(kubeconfig.tunnelContext())
                ? "The control plane is behind a bastion. For kubectl to reach it, keep this running:"
                : "Where only the bastion is in reach, use the context " + kubeconfig.tunnelContext()
                        + " and keep this running:";
        kubeconfig.tunnel().ifPresent(command -> session.note(when + "\n  " + command));
        return "export KUBECONFIG=" + ShellWords.quote(path().toString());
    }

    /** Takes out the entries of a cluster that has ended, and deletes the file if it holds nothing else. */
    void forget(Cluster cluster, Session session) {
        Optional<Secret> held = state.readKubeconfig();
        Secret rest =
                read().removed(cluster.nodes().stream().map(Node::nodeName).toList());
        if (held.isEmpty() || held.get().equals(rest)) {
            return;
        }
        if (AdminKubeconfig.read(Optional.of(rest)).isEmpty() && !Files.isSymbolicLink(path())) {
            state.dropKubeconfig();
            session.note("The cluster's kubeconfig was deleted from " + state.root() + ".");
        } else {
            state.writeKubeconfig(rest);
            session.note("The cluster's entries were taken out of " + path() + ". The others stay.");
        }
    }
}
