package provision.cli;

import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import provision.diagnostic.Finding;
import provision.engine.ResolvedArtifacts;

@Command(
        name = "build",
        description = "Compile the binaries that have a build entry, into the cache.",
        footer = {"  provision build -i hosts.yaml", "  provision build -i hosts.yaml --arch arm64"})
final class BuildCommand extends ClusterCommand.ForArchitectures {

    @Override
    public String typed() {
        return "provision build" + arch.typed();
    }

    @Override
    public int run(Workspace workspace, Session session) {
        Project project = workspace.readWithPasswords(workspace.playbook());
        if (project.findings().stream().anyMatch(Finding::blocks)) {
            throw new Refusal(project.findings());
        }
        if (project.cluster().builds().recipes().isEmpty()) {
            session.note("Nothing to build: no entry of artifacts has the key build.");
            return session.end(0, null);
        }
        ResolvedArtifacts stock = workspace.build(project, arch.architectures());
        session.note(stock.wants().stream()
                .flatMap(want -> stock.artifacts().binary(want.name(), want.arch()).stream()
                        .map(binary -> want.name() + " for " + want.arch() + ": " + binary.path()))
                .collect(Collectors.joining("\n")));
        return session.end(0, options.appendTo("provision up"));
    }
}
