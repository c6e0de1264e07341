package provision.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.explain.Catalogue;
import provision.inventory.AnsibleConfig;
import provision.ssh.ShellWords;

/** The options of every command that reads an inventory. */
final class CommonOptions {
    static final int DEFAULT_FORKS = 50;

    @Option(
            names = {"-i", "--inventory"},
            paramLabel = "FILE",
            description = "The inventory in Ansible's format, or hosts as in \"a,b,\". Else that of ansible.cfg.")
    List<Path> inventories = new ArrayList<>();

    @Option(
            names = {"-l", "--limit"},
            paramLabel = "PATTERN",
            description = "Work only on these hosts or groups.")
    @Nullable
    String limit;

    @Option(
            names = {"-e", "--extra-vars"},
            paramLabel = "VARS",
            description = "Variables that override the inventory's: KEY=VALUE, YAML or @FILE. Repeatable.")
    List<String> extraVars = new ArrayList<>();

    @Option(
            names = {"-u", "--user"},
            paramLabel = "USER",
            description = "The SSH user, where the inventory names none.")
    @Nullable
    String user;

    @Option(
            names = {"--private-key", "--key-file"},
            paramLabel = "FILE",
            description = "The SSH key, where the inventory names none.")
    @Nullable
    Path privateKey;

    @Option(
            names = {"-k", "--ask-pass"},
            description = "Ask for the SSH password.")
    boolean askPass;

    @Option(
            names = {"-K", "--ask-become-pass"},
            description = "Ask for the sudo password.")
    boolean askBecomePass;

    @Option(
            names = {"-b", "--become"},
            description = "Accepted as in Ansible: sudo is used anyway, unless the inventory turns it off.")
    boolean become;

    @Option(names = "--become-user", paramLabel = "root", description = "Likewise; no other user is possible.")
    String becomeUser = "root";

    @Option(names = "--become-method", paramLabel = "sudo", description = "Likewise; no other method is possible.")
    String becomeMethod = "sudo";

    @Mixin
    VaultOptions vault = new VaultOptions();

    @Option(
            names = {"-f", "--forks"},
            paramLabel = "N",
            description = "How many hosts to work on at once (" + DEFAULT_FORKS + ").")
    int forks = DEFAULT_FORKS;

    @Option(names = "--playbook", paramLabel = "FILE", description = "Use this playbook, not the built-in one.")
    @Nullable
    Path playbook;

    @Option(
            names = "--skip-check",
            paramLabel = "ID",
            split = ",",
            hideParamSyntax = true,
            description = "Go on despite this finding; it is still shown. Repeatable.")
    List<String> skipChecks = new ArrayList<>();

    @Option(names = "--known-hosts", paramLabel = "FILE", description = "Read and add host keys in this file only.")
    @Nullable
    Path knownHosts;

    @Option(
            names = "--accept-new-host-keys",
            description = "Trust and record the keys of unknown hosts. A changed key is still refused.")
    boolean acceptNewHostKeys;

    @Option(
            names = "--state-dir",
            paramLabel = "DIR",
            description = "Keep the kubeconfig and logs here, not in .provision/NAME beside the inventory.")
    @Nullable
    Path stateDir;

    @Option(names = "--output", paramLabel = "text|json", description = "json prints JSON Lines, the summary last.")
    String output = "text";

    @Option(
            names = {"-v", "--verbose"},
            description = "Show each change and remote command; -vv also traces SSH, on stderr.")
    boolean[] verbose = new boolean[0];

    AnsibleConfig config = AnsibleConfig.NONE;

    /** Those of {@code -i}, else those of ansible.cfg. */
    List<Path> sources() {
        return inventories.isEmpty() ? config.inventories() : inventories;
    }

    void validate(boolean needsInventory) {
        List<Finding> findings = new ArrayList<>();
        if (needsInventory && sources().isEmpty()) {
            findings.add(Finding.error("usage", "no inventory was given")
                    .fix("name the file that lists your hosts, as in \"-i hosts.yaml\""));
        }
        if (!becomeUser.equals("root") || !becomeMethod.equals("sudo")) {
            findings.add(Finding.error("usage", "provision becomes root, and only by sudo")
                    .fix("leave --become-user and --become-method out"));
        }
        if (forks < 1) {
            findings.add(Finding.error("usage", "--forks must be at least 1")
                    .seen("--forks " + forks)
                    .fix("give the number of hosts to work on at once, or leave it out"));
        }
        if (!output.equals("text") && !output.equals("json")) {
            findings.add(Finding.error("usage", "there is no output format \"" + output + "\"")
                    .fix("use --output text or --output json"));
        }
        if (!skipChecks.isEmpty()) {
            Catalogue catalogue = Catalogue.load();
            skipChecks.stream()
                    .distinct()
                    .filter(id -> catalogue.find(id).isEmpty())
                    .forEach(id -> findings.add(catalogue.unknown(id).seen("--skip-check " + id)));
        }
        if (!findings.isEmpty()) {
            throw new Failure(findings);
        }
    }

    /**
     * A command that can be pasted: this one with the user's options after it, apart from those that it sets itself.
     * What is not a command that reads an inventory comes back as it is.
     */
    String appendTo(String command) {
        return appendTo(command, true);
    }

    String appendTo(String command, boolean keepLimit) {
        if (!command.matches(
                        "(?s)provision (up|inventory|preflight|retry|stages|status|kubeconfig|support-bundle|access|rotate|defrag"
                                + "|upgrade|reboot|restart|exec|remove-node|backup|restore|certs|reset|report|fetch|bundle|build)( .*)?")
                || command.matches("provision [a-z-]+ --help")) {
            return command;
        }
        // What follows is the operator's own command.
        int rest = command.startsWith("provision exec") ? command.indexOf(" -- ") : -1;
        if (rest >= 0) {
            return appendTo(command.substring(0, rest), keepLimit) + command.substring(rest);
        }
        List<String> own = ShellWords.split(command, c -> false).words().stream()
                .map(word -> word.split("=", 2)[0])
                .toList();
        StringBuilder line = new StringBuilder(command);
        BiConsumer<String, @Nullable Object> add = (option, value) -> {
            if (value != null && (option.equals("--skip-check") || !own.contains(option))) {
                line.append(' ').append(option).append(' ').append(ShellWords.quote(value.toString()));
            }
        };
        inventories.forEach(inventory -> add.accept("-i", inventory));
        add.accept("--limit", keepLimit && !own.contains("-l") ? limit : null);
        for (String vars : extraVars) {
            // Any value may be a secret. Pasted unedited, the placeholder makes the shell refuse the line.
            line.append(" -e ").append(vars.startsWith("@") ? ShellWords.quote(vars) : "<as before>");
        }
        add.accept("-u", user);
        add.accept("--private-key", privateKey);
        line.append(askPass ? " -k" : "").append(askBecomePass ? " -K" : "").append(vault.typed());
        add.accept("--forks", forks == DEFAULT_FORKS ? null : forks);
        add.accept("--playbook", playbook);
        skipChecks.forEach(id -> add.accept("--skip-check", id));
        add.accept("--known-hosts", knownHosts);
        if (acceptNewHostKeys && !own.contains("--accept-new-host-keys")) {
            line.append(" --accept-new-host-keys");
        }
        add.accept("--state-dir", stateDir);
        return line.toString();
    }
}
