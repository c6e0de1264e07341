package provision.ssh;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.diagnostic.Secret;

/** Settles one hop: from the inventory's variables first, then its ssh arguments, then ssh_config, as Ansible does. */
final class HopReader {
    private static final String KEY_FILE = "ansible_ssh_private_key_file";
    private static final Pattern TOKEN = Pattern.compile("^~(?=/|$)|%[%dhknpru]|\\$\\{(\\w+)}");
    private static final Pattern COMMAND_TOKEN = Pattern.compile("%.?");
    /** A ProxyCommand may have to log in somewhere first. */
    private static final int COMMAND_SECONDS = 60;

    private final SshOptions options;
    private final SshTarget host;
    private final SshArguments hostArguments;
    private final Consumer<Finding> remarks;

    /** The host is the route's end, whose key and known_hosts files also serve its jump hosts. */
    HopReader(SshOptions options, SshTarget host, SshArguments hostArguments, Consumer<Finding> remarks) {
        this.options = options;
        this.host = host;
        this.hostArguments = hostArguments;
        this.remarks = remarks;
    }

    /** The ProxyCommand with its tokens expanded. */
    String command(SshTarget target, SshArguments arguments) {
        Map<String, String> tokens = tokens(target, arguments);
        return COMMAND_TOKEN.matcher(arguments.first("proxycommand").orElse("")).replaceAll(token -> {
            String value = tokens.get(token.group());
            if (value == null) {
                throw arguments.refuse(
                        "proxycommand",
                        "the ProxyCommand has the unknown token " + token.group(),
                        "write %% for a percent sign");
            }
            if (value.startsWith("-") || !ShellWords.quote(value).equals(value)) {
                throw arguments.refuse(
                        "proxycommand",
                        token.group() + " in the ProxyCommand would be \"" + value
                                + "\", which a shell or the command would interpret",
                        "correct that name, or write it into the command in quotes");
            }
            return Matcher.quoteReplacement(value);
        });
    }

    /** The values of ssh_config's tokens. */
    Map<String, String> tokens(SshTarget target, SshArguments arguments) {
        String address = arguments
                .first("hostname")
                .map(name -> name.replace("%h", target.address()))
                .orElse(target.address())
                .replaceFirst("^\\[(.*)]$", "$1");
        return Map.of(
                "%h", address,
                "%p", String.valueOf(target.port() != null ? target.port() : arguments.number("port", 22)),
                "%r",
                        target.user() != null
                                ? target.user()
                                : arguments.first("user").orElseGet(this::localUser),
                "%n", target.address(),
                "%k", arguments.first("hostkeyalias").orElse(target.address()),
                "%u", localUser(),
                "%d", options.home().toString(),
                "%%", "%");
    }

    Hop hop(SshTarget target, SshArguments arguments, @Nullable Secret command) {
        if (!arguments.first("revokedhostkeys").orElse("none").equals("none")) {
            throw arguments.refuse(
                    "revokedhostkeys",
                    "RevokedHostKeys is not supported",
                    "list those keys in known_hosts after @revoked, and set RevokedHostKeys to none for these hosts");
        }
        Map<String, String> tokens = tokens(target, arguments);
        String address = Objects.requireNonNull(tokens.get("%h"));
        int port = Integer.parseInt(Objects.requireNonNull(tokens.get("%p")));
        String user = Objects.requireNonNull(tokens.get("%r"));
        Function<String, Path> paths = text -> Path.of(expand(text, tokens));
        Optional<String> alias = arguments.first("hostkeyalias");
        String name = alias.orElse(address).toLowerCase(Locale.ROOT);
        int keepAlive = arguments.number("serveraliveinterval", 0);
        int silence = keepAlive == 0
                ? 30
                : Math.min(600, keepAlive * Math.min(600, arguments.number("serveralivecountmax", 3)));
        if (!arguments.ignored().isEmpty()) {
            remarks.accept(Finding.warning("ssh-option-ignored", "some ssh options have no effect")
                    .seen(String.join(", ", arguments.ignored()))
                    .from(arguments.origin(arguments.ignored().get(0)))
                    .fix("remove them, unless other tools need them"));
        }
        Map<String, Origin> origins = new HashMap<>(target.origins());
        Origin keyOrigin =
                target.keyFile() == null && !arguments.all("identityfile").isEmpty()
                        ? arguments.origin("identityfile")
                        : target.origins().getOrDefault(KEY_FILE, host.origins().get(KEY_FILE));
        if (keyOrigin != null) {
            origins.put(KEY_FILE, keyOrigin);
        }
        Optional.ofNullable(arguments.origin("proxycommand")).ifPresent(line -> origins.put("ProxyCommand", line));
        return new Hop(
                address,
                port,
                name,
                port == 22 || alias.isPresent() ? name : "[" + name + "]:" + port,
                arguments.choice("addressfamily", "any", "inet", "inet6"),
                command,
                credentials(target, arguments, user, paths),
                trust(target, arguments, paths),
                new Hop.Patience(
                        arguments.number(
                                "connecttimeout",
                                hostArguments.number("connecttimeout", command == null ? 10 : COMMAND_SECONDS)),
                        Math.max(1, Math.min(5, silence / 3)),
                        Math.max(2, silence)),
                origins);
    }

    private Hop.Credentials credentials(
            SshTarget target, SshArguments arguments, String user, Function<String, Path> paths) {
        List<Path> keyFiles = keyFiles(target, arguments, paths);
        List<Path> lent = keyFiles.isEmpty() ? keyFiles(host, hostArguments, paths) : List.of();
        List<Path> configKeys = arguments.configKeys().stream().map(paths).toList();
        Set<String> methods = new LinkedHashSet<>(List.of(arguments
                .first("preferredauthentications")
                .orElse("publickey,password,keyboard-interactive")
                .split(",", -1)));
        Map.of("pubkey", "publickey", "password", "password", "kbdinteractive", "keyboard-interactive")
                .forEach((option, method) -> {
                    if (arguments
                            .choice(option + "authentication", "yes", "no", "unbound", "host-bound")
                            .equals("no")) {
                        methods.remove(method);
                    }
                });
        String agent = arguments.first("identityagent").orElse("SSH_AUTH_SOCK");
        return new Hop.Credentials(
                user,
                target.password(),
                keyFiles.isEmpty() && configKeys.isEmpty() ? lent : keyFiles,
                configKeys.isEmpty()
                        ? configKeys
                        : Stream.concat(configKeys.stream(), lent.stream()).toList(),
                keyFiles.isEmpty() && configKeys.isEmpty(),
                arguments.all("certificatefile").stream().map(paths).toList(),
                arguments.choice("identitiesonly", "no", "yes").equals("yes"),
                switch (agent) {
                    case "none" -> null;
                    case "SSH_AUTH_SOCK", "$SSH_AUTH_SOCK" ->
                        options.environment().get("SSH_AUTH_SOCK");
                    default ->
                        agent.matches("\\$\\w+")
                                ? options.environment().get(agent.substring(1))
                                : paths.apply(agent).toString();
                },
                methods,
                arguments.choice("batchmode", "no", "yes").equals("yes"));
    }

    private static List<Path> keyFiles(SshTarget target, SshArguments arguments, Function<String, Path> paths) {
        return Stream.concat(
                        Stream.ofNullable(target.keyFile()),
                        arguments.all("identityfile").stream()
                                .filter(file -> !file.equals("none") && !file.equals("/dev/null"))
                                .map(paths))
                .distinct()
                .toList();
    }

    private Hop.Trust trust(SshTarget target, SshArguments arguments, Function<String, Path> paths) {
        Path given = options.knownHosts();
        List<String> usual = given == null ? List.of("~/.ssh/known_hosts", "~/.ssh/known_hosts2") : List.of();
        List<String> global = given == null ? List.of("/etc/ssh/ssh_known_hosts") : List.of();
        List<String> names = new ArrayList<>(arguments
                .words("userknownhostsfile")
                .orElseGet(() -> Stream.concat(
                                usual.stream(), hostArguments.words("userknownhostsfile").orElse(List.of()).stream())
                        .toList()));
        names.addAll(arguments.words("globalknownhostsfile").orElse(global));
        List<Path> files = Stream.concat(
                        Stream.ofNullable(given),
                        names.stream()
                                .map(file -> file.equals("none") ? "/dev/null" : file)
                                .map(paths))
                .distinct()
                .toList();
        String strict = arguments.choice("stricthostkeychecking", "ask", "yes", "accept-new", "no", "off");
        if (strict.equals("no") || strict.equals("off")) {
            remarks.accept(Finding.warning("ssh-host-key-unchecked", "new host keys are accepted without a check")
                    .seen("StrictHostKeyChecking=" + strict + "; a key that differs from a known one is still refused")
                    .from(target.origins()
                            .getOrDefault("ansible_host_key_checking", arguments.origin("stricthostkeychecking")))
                    .fix("remove the option, and give --accept-new-host-keys on the first run only"));
        }
        Hop.NewKeys newKeys =
                switch (options.acceptNewHostKeys() ? "accept-new" : strict) {
                    case "ask" -> Hop.NewKeys.ASK;
                    case "yes" -> Hop.NewKeys.REFUSE;
                    default -> Hop.NewKeys.ACCEPT;
                };
        boolean hash = arguments.choice("hashknownhosts", "no", "yes").equals("yes");
        return new Hop.Trust(files, files.isEmpty() ? Path.of("/dev/null") : files.get(0), newKeys, hash);
    }

    private String expand(String text, Map<String, String> tokens) {
        return TOKEN.matcher(text)
                .replaceAll(token -> Matcher.quoteReplacement(
                        token.group(1) != null
                                ? options.environment().getOrDefault(token.group(1), token.group())
                                : tokens.getOrDefault(token.group().replace("~", "%d"), token.group())));
    }

    private String localUser() {
        return options.environment().getOrDefault("USER", System.getProperty("user.name"));
    }
}
