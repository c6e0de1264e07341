package provision.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import provision.maintenance.Restart;
import provision.plan.Procedure;
import provision.ssh.ShellWords;
import provision.stages.Blueprints;

@Command(
        name = "restart",
        description = "Restart one of the cluster's services, on one host first.",
        footer = {
            "  provision restart kubelet -i hosts.yaml",
            "  provision restart etcd -i hosts.yaml --limit node2 --yes"
        })
final class RestartCommand extends ProcedureCommand.Asking {
    @Parameters(paramLabel = "SERVICE", description = "Such as kubelet, containerd, kube-apiserver or etcd.")
    String service = "";

    @Override
    String applying() {
        return "provision restart " + ShellWords.quote(service);
    }

    @Override
    Procedure procedure(Project project, Workspace workspace) {
        return new Restart(service, Blueprints.of(project.cluster()));
    }
}
