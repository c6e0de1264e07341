package provision.cli;

import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import provision.cluster.Cluster;
import provision.cluster.ClusterReader;
import provision.cluster.ClusterReading;
import provision.cluster.Defaults;
import provision.cluster.Node;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Secret;
import provision.inventory.Inventory;
import provision.inventory.Vault;
import provision.journal.StateFolder;
import provision.plan.Stage;
import provision.playbook.Binding;

/** Reads what the options name: the inventory with its Vault, the limit, and the passwords that are asked for. */
final class ProjectReader {
    private final CommonOptions options;
    private final Surroundings surroundings;
    private final Session session;
    private @Nullable Vault vault;
    private @Nullable Inventory read;

    ProjectReader(CommonOptions options, Surroundings surroundings, Session session) {
        this.options = options;
        this.surroundings = surroundings;
        this.session = session;
    }

    Inventory inventory() {
        if (read == null) {
            read = Inventory.read(
                    options.sources(),
                    options.extraVars,
                    vault(),
                    Path.of(""),
                    options.playbook == null ? Path.of("") : options.playbook.resolveSibling(""));
        }
        return read;
    }

    List<ClusterReader.Login> logins() {
        Inventory inventory = inventory();
        List<ClusterReader.Login> logins = ClusterReader.logins(
                inventory, defaults(true), options.limit == null ? null : inventory.select(options.limit));
        if (logins.isEmpty()) {
            throw new Failure(Finding.error("usage", "the inventory has no host to run it on")
                    .from(inventory.origin())
                    .fix("list a host; a bastion is chosen only by --limit"));
        }
        return logins;
    }

    private Defaults defaults(boolean withPasswords) {
        Secret password = withPasswords && options.askPass ? ask("-k", "SSH password") : null;
        Secret sudo = null;
        if (withPasswords && options.askBecomePass) {
            sudo = ask("-K", password == null ? "sudo password" : "sudo password [the SSH password]");
            sudo = sudo.reveal().isEmpty() && password != null ? password : sudo;
        }
        return new Defaults(options.user, options.privateKey, password, sudo, options.config.variables());
    }

    Project read(List<Stage> stages, boolean withPasswords) {
        Inventory inventory = inventory();
        Set<String> limit = options.limit == null ? null : inventory.select(options.limit);
        ClusterReading reading = ClusterReader.read(inventory, defaults(withPasswords));
        Cluster cluster = reading.cluster();
        if (cluster == null) {
            throw new Refusal(reading.findings());
        }
        List<String> all = cluster.nodes().stream().map(Node::name).toList();
        Set<String> hosts = new LinkedHashSet<>(all);
        if (limit != null) {
            hosts.retainAll(limit);
            if (hosts.isEmpty()) {
                throw new Failure(Finding.error("limit-outside-cluster", "--limit leaves no host of the cluster")
                        .seen("--limit " + options.limit + " matches " + String.join(", ", limit)
                                + "; the cluster's hosts are " + String.join(", ", all))
                        .fix("name a host that is in kube_control_plane, kube_node or etcd"));
            }
        }
        StateFolder state = options.stateDir == null
                ? StateFolder.beside(options.sources().get(0))
                : new StateFolder(options.stateDir);
        Binding playbook = Binding.of(stages, inventory);
        List<Finding> findings = Stream.concat(reading.findings().stream(), playbook.warnings().stream())
                .toList();
        return new Project(cluster, findings, playbook.stages(), hosts, state);
    }

    /** One for the whole command, so that its password is asked for once. */
    Vault vault() {
        if (vault == null) {
            vault = options.vault.open(surroundings, options.config);
            session.conceal(vault.redaction());
        }
        return vault;
    }

    private Secret ask(String option, String question) {
        return surroundings
                .prompter()
                .secret(question)
                .orElseThrow(() -> new Failure(Finding.error("password-prompt", option + " got no password")
                        .seen("nothing was typed on a terminal or piped to stdin")
                        .fix("run it on a terminal, or leave " + option + " out and set "
                                + (option.equals("-k") ? "ansible_password" : "ansible_become_password")
                                + " in a file given as -e @FILE")));
    }
}
