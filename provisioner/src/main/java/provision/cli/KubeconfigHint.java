package provision.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import provision.components.AdminKubeconfig;
import provision.components.Entrance;
import provision.engine.StateFolder;
import provision.ssh.ShellWords;

/** How to use the admin kubeconfig. */
final class KubeconfigHint {
    private KubeconfigHint() {}

    /** Names the tunnel, if there is one, and returns the command to run next; null if there is no kubeconfig. */
    static @Nullable String give(StateFolder state, Session session) {
        Path file = state.kubeconfig().normalize();
        if (!Files.exists(file)) {
            return null;
        }
        AdminKubeconfig kubeconfig = AdminKubeconfig.read(state.readKubeconfig());
        String when = kubeconfig.currentContext().equals(Entrance.TUNNEL)
                ? "The control plane is behind a bastion. For kubectl to reach it, keep this running:"
                : "Where only the bastion is in reach, use the context " + Entrance.TUNNEL + " and keep this running:";
        kubeconfig.tunnel().ifPresent(command -> session.note(when + "\n  " + command));
        return "export KUBECONFIG=" + ShellWords.quote(file.toString());
    }
}
