package provision.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.membership.RemoveNode;
import provision.plan.Procedure;
import provision.ssh.ShellWords;

@Command(
        name = "remove-node",
        description = "Take a host, alive or dead, out of the cluster.",
        footer = {
            "  provision remove-node node3 -i hosts.yaml --dry-run",
            "  provision remove-node node3 -i hosts.yaml --yes"
        })
final class RemoveNodeCommand extends ProcedureCommand.Asking {
    @Parameters(paramLabel = "HOST", description = "Its name in the inventory, or that of its Node or etcd member.")
    String host = "";

    @Override
    String applying() {
        return "provision remove-node " + ShellWords.quote(host);
    }

    @Override
    Procedure procedure(Project project, Workspace workspace) {
        RemoveNode removal = new RemoveNode(host, project.cluster());
        if (removal.listed().filter(name -> !project.hosts().contains(name)).isPresent()) {
            throw new Failure(Finding.error("usage", "--limit leaves out the host that is to be removed")
                    .seen("--limit " + options.limit + " does not match " + host)
                    .fix("drop --limit: hosts that are away do not stop this command"));
        }
        return removal;
    }

    @Override
    String done(Project project, Session session) {
        session.note(new RemoveNode(host, project.cluster())
                .listed()
                .map(name -> name + " has left the cluster. Take it out of the inventory, then run `up` so that the"
                        + " other hosts stop looking for it. While it is listed, `up` adds it afresh.")
                .orElse(host + " has left the cluster. Run `up` so that the other hosts stop looking for it."));
        return options.appendTo("provision up", false);
    }
}
