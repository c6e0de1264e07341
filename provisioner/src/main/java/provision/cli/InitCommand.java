package provision.cli;

import java.util.List;
import picocli.CommandLine.Command;
import provision.io.JarText;

@Command(
        name = "init",
        description = "Print a starter inventory.",
        footer = {"  provision init > hosts.yaml"})
final class InitCommand extends LookupCommand {
    @Override
    public String typed() {
        return "provision init";
    }

    @Override
    public int run(Workspace workspace, Session session) {
        session.reference().inventory(JarText.read("starter.yaml"), List.of());
        return session.end(0, null);
    }
}
