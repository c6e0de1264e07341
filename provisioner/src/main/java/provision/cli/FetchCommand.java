package provision.cli;

import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import provision.artifacts.ArtifactRequest;
import provision.engine.ResolvedArtifacts;

@Command(
        name = "fetch",
        description = "Download and verify all that the inventory needs, into the cache.",
        footer = {"  provision fetch -i hosts.yaml", "  provision fetch -i hosts.yaml --arch arm64"})
final class FetchCommand extends ClusterCommand.ForArchitectures {

    @Override
    public String typed() {
        return "provision fetch" + arch.typed();
    }

    @Override
    public int run(Workspace workspace, Session session) {
        Project project = workspace.readWithPasswords(workspace.playbook());
        ResolvedArtifacts stock = workspace.stock(project, arch.architectures());
        Map<String, Long> counts = stock.wants().stream()
                .collect(Collectors.groupingBy(ArtifactRequest::arch, TreeMap::new, Collectors.counting()));
        counts.forEach((name, count) -> session.note(count + " binaries and images for " + name + " are ready."));
        return session.end(0, options.appendTo("provision up"));
    }
}
