package provision.cli;

import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import provision.inventory.KubeUpConfig;
import provision.ssh.ShellWords;

@Command(
        name = "import",
        description = "Print the inventory that equals a config-default.sh of kube-up.sh. The file is never run.",
        footer = {"  provision import cluster/ubuntu/config-default.sh > hosts.yaml"})
final class ImportCommand extends LookupCommand {
    @Parameters(paramLabel = "FILE", description = "The config-default.sh.")
    Path file = Path.of("");

    @Override
    public String typed() {
        return "provision import " + ShellWords.quote(file.toString());
    }

    @Override
    public int run(Workspace workspace, Session session) {
        KubeUpConfig.Converted converted = KubeUpConfig.convert(file);
        session.reference().inventory(converted.yaml(), converted.omissions());
        converted.omissions().forEach(line -> session.aside("Not carried over: " + line));
        return session.end(0, null);
    }
}
