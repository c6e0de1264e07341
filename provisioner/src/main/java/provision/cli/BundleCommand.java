package provision.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import provision.artifacts.ArtifactRequest;
import provision.artifacts.BundleWriter;
import provision.checks.BundleFit;
import provision.diagnostic.Finding;
import provision.engine.ResolvedArtifacts;
import provision.ssh.ShellWords;

@Command(
        name = "bundle",
        description = "Pack all that the inventory needs into one file, for use offline.",
        footer = {
            "  provision bundle cluster.bundle -i hosts.yaml --arch amd64",
            "  provision up -i hosts.yaml -e artifacts_dir=cluster.bundle"
        })
final class BundleCommand extends ClusterCommand.ForArchitectures {
    @Parameters(paramLabel = "FILE", description = "The bundle to write.")
    Path file = Path.of("");

    @Override
    public String typed() {
        return "provision bundle " + ShellWords.quote(file.toString()) + arch.typed();
    }

    @Override
    public void validate() {
        super.validate();
        BundleWriter.checkTarget(file);
    }

    @Override
    public int run(Workspace workspace, Session session) {
        Project project = read(workspace, session);
        ResolvedArtifacts stock = workspace.stock(project, arch.architectures());
        List<Finding> findings = BundleFit.judge(project.cluster(), stock.wants(), stock.artifacts()).stream()
                .map(finding -> options.skipChecks.contains(finding.id()) ? finding.waive() : finding.then(typed()))
                .toList();
        if (findings.stream().anyMatch(Finding::blocks)) {
            throw new Refusal(findings);
        }
        findings.forEach(finding -> session.problem(finding, null));
        List<Path> preloads = project.cluster().nodes().stream()
                .filter(node -> project.hosts().contains(node.name()))
                .flatMap(node -> node.preloadImages().stream())
                .distinct()
                .toList();
        BundleWriter.Written written =
                new BundleWriter(project.cluster(), stock.wants(), preloads, stock.artifacts()).write(file);
        String architectures = stock.wants().stream()
                .map(ArtifactRequest::arch)
                .distinct()
                .sorted()
                .collect(Collectors.joining(" and "));
        session.problem(
                Finding.info("bundle-written", file + " holds " + written.files() + " files for " + architectures)
                        .seen(written.size() + " bytes, sha256 " + written.sha256())
                        .fix("compare that sum wherever you copy it"),
                null);
        // -e splits its value at spaces, unless it is JSON.
        String setting = file.toString().matches("[\\w./+@-]+")
                ? "artifacts_dir=" + file
                : new ObjectMapper()
                        .createObjectNode()
                        .put("artifacts_dir", file.toString())
                        .toString();
        return session.end(0, options.appendTo("provision up") + " -e " + ShellWords.quote(setting));
    }

    /** An inventory that names this very file can still make it, and renew it. */
    private Project read(Workspace workspace, Session session) {
        Project project = workspace.read(workspace.playbook());
        if (!file.toAbsolutePath().normalize().equals(project.cluster().artifactsDir())) {
            return workspace.withPasswords(project);
        }
        session.note("artifacts_dir names this bundle, so its files are taken from their sources.");
        options.extraVars.add("artifacts_dir=");
        try {
            return workspace.readWithPasswords(project.stages());
        } finally {
            options.extraVars.remove(options.extraVars.size() - 1);
        }
    }
}
