package provision.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.inventory.Listing;
import provision.report.InventoryReport;
import provision.ssh.ShellWords;

@Command(
        name = "inventory",
        description = "Show the inventory as ansible-inventory does, with secrets masked. Connects to nothing.",
        footer = {
            "  provision inventory -i hosts.ini --graph",
            "  provision inventory -i hosts.ini --list",
            "  provision inventory -i hosts.ini --host node1 --implied"
        })
final class InventoryCommand extends ClusterCommand {
    @Option(names = "--list", order = FIRST, description = "Print every group, host and variable as JSON.")
    boolean list;

    @Option(
            names = "--graph",
            order = FIRST,
            arity = "0..1",
            fallbackValue = "all",
            paramLabel = "GROUP",
            description = "Draw the groups and their hosts, from this group down.")
    @Nullable
    String graph;

    @Option(names = "--host", order = FIRST, paramLabel = "HOST", description = "Print one host's variables as JSON.")
    @Nullable
    String host;

    @Option(
            names = "--implied",
            order = FIRST,
            description = "Add the variables of groups that a host is in without being listed, such as k8s_cluster.")
    boolean implied;

    @Override
    public String typed() {
        String graphed = graph == null ? " --list" : " --graph " + ShellWords.quote(graph);
        return "provision inventory" + (host == null ? graphed : " --host " + ShellWords.quote(host))
                + (implied ? " --implied" : "");
    }

    @Override
    public void validate() {
        options.validate(true);
        if ((list ? 1 : 0) + (graph == null ? 0 : 1) + (host == null ? 0 : 1) != 1) {
            throw new Failure(Finding.error("usage", "inventory takes exactly one of --list, --graph and --host")
                    .fix("choose one, as in \"provision inventory -i hosts.yaml --graph\""));
        }
    }

    @Override
    public int run(Workspace workspace, Session session) {
        Listing listing = workspace.inventory().listing(options.limit, implied);
        InventoryReport report = session.inventory();
        if (graph != null) {
            report.graph(listing.graph(graph));
        } else if (host != null) {
            report.data("host", listing.host(host));
        } else {
            report.data("list", listing.list());
        }
        return session.end(0, null);
    }
}
