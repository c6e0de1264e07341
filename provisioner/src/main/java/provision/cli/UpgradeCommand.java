package provision.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import provision.backup.HostBackups;
import provision.plan.Procedure;
import provision.upgrade.Upgrade;

@Command(
        name = "upgrade",
        description = "Take a cluster to the inventory's versions, or a step towards the defaults, one host at a time.",
        footer = {
            "  provision upgrade -i hosts.yaml --dry-run",
            "  provision upgrade -i hosts.yaml",
            "  provision upgrade -i hosts.yaml --limit kube_control_plane --yes"
        })
final class UpgradeCommand extends ProcedureCommand.Asking {
    private @Nullable Upgrade upgrade;

    @Override
    String applying() {
        return "provision upgrade";
    }

    @Override
    Procedure procedure(Project project, Workspace workspace) {
        Upgrade made = new Upgrade(new HostBackups(project.state().root()));
        upgrade = made;
        return made;
    }

    @Override
    @Nullable
    String done(Project project, Session session) {
        if (upgrade != null) {
            session.note(upgrade.conclusion());
        }
        return null;
    }
}
