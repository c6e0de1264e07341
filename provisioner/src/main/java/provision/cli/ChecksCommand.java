package provision.cli;

import picocli.CommandLine.Command;
import provision.explain.Catalogue;

@Command(
        name = "checks",
        description = "List the id of every finding, with what it means.",
        footer = {"  provision checks", "  provision checks --output json"})
final class ChecksCommand extends LookupCommand {
    @Override
    public String typed() {
        return "provision checks";
    }

    @Override
    public int run(Workspace workspace, Session session) {
        session.reference().list(Catalogue.load());
        return session.end(0, "provision explain ID");
    }
}
