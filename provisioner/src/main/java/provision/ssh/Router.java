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

/** Works out the hops to one host, from the inventory's variables first and its ssh arguments second, as Ansible does. */
final class Router {
    private static final String KEY_FILE = "ansible_ssh_private_key_file";
    private static final Pattern DESTINATION =
            Pattern.compile("(?:ssh://)?(?:(.+)@)?(?:\\[([^\\]]+)\\]|([^\\s:@\\[\\]]+))(?::(\\d{1,5}))?");
    private static final Pattern TOKEN = Pattern.compile("^~(?=/|$)|%[%dhpru]|\\$\\{(\\w+)}");

    private final SshOptions options;
    private final SshTarget host;
    private final Consumer<Finding> remarks;
    private final SshArguments hostArguments;

    Router(SshOptions options, SshTarget host, Consumer<Finding> remarks) {
        this.options = options;
        this.host = host;
        this.remarks = remarks;
        this.hostArguments = arguments(host);
    }

    /** The jump hosts, outermost first, and then the host. */
    List<Hop> route() {
        List<Hop> hops = new ArrayList<>();
        if (hostArguments.earlier("proxyjump", "proxycommand").isEmpty()) {
            for (SshTarget bastion : host.jumps()) {
                SshArguments own = arguments(bastion);
                Hop hop = hop(bastion, own);
                if (hops.isEmpty()) {
                    // Arguments that are set for all hosts may tell the bastion to jump through itself.
                    jumps(bastion, own).stream()
                            .takeWhile(jump -> !jump.endpoint().equals(hop.endpoint()))
                            .forEach(hops::add);
                }
                hops.add(hop);
            }
        }
        hops.addAll(jumps(host, hostArguments));
        hops.add(hop(host, hostArguments));
        return hops;
    }

    private List<Hop> jumps(SshTarget target, SshArguments arguments) {
        String option = arguments.earlier("proxyjump", "proxycommand").orElse("");
        String value = arguments.first(option).orElse("none");
        if (value.equalsIgnoreCase("none")) {
            return List.of();
        }
        Origin origin = argumentsOrigin(target);
        List<Hop> hops = new ArrayList<>();
        if (option.equals("proxyjump")) {
            for (String destination : value.split(",", -1)) {
                SshArguments none = new SshArguments(List.of(), origin);
                hops.add(hop(jump(destination, none, origin), none));
            }
            return hops;
        }
        List<String> words = arguments.words(option).orElse(List.of()).stream()
                .dropWhile("exec"::equals)
                .toList();
        if (!words.isEmpty() && words.get(0).matches("(.*/)?ssh")) {
            SshArguments inner = new SshArguments(words.subList(1, words.size()), origin);
            if (inner.operands().size() == 1 && inner.first("-W").orElse("").matches("%h:%p|\\[%h]:%p")) {
                SshTarget jump = jump(inner.operands().get(0), inner, origin);
                hops.addAll(jumps(jump, inner));
                hops.add(hop(jump, inner));
                return hops;
            }
        }
        throw arguments.refuse(
                "ProxyCommand=" + value + " is not of the form \"ssh -W %h:%p HOST\"",
                "use -o ProxyJump=HOST; other programs are not run");
    }

    /** A jump host that an argument names. If it is also the inventory's bastion, it has the bastion's credentials. */
    private SshTarget jump(String destination, SshArguments arguments, @Nullable Origin origin) {
        Matcher parts = DESTINATION.matcher(destination);
        if (!parts.matches() || (parts.group(4) != null && Integer.parseInt(parts.group(4)) > 65535)) {
            throw arguments.refuse("\"" + destination + "\" is no jump host", "write it as [user@]host[:port]");
        }
        String address = parts.group(2) != null ? parts.group(2) : parts.group(3);
        Optional<SshTarget> bastion = host.jumps().stream()
                .filter(known -> known.name().equals(address) || known.address().equals(address))
                .findFirst();
        Optional<String> user = Optional.ofNullable(parts.group(1)).or(() -> arguments.first("user"));
        Optional<SshTarget> sameLogin =
                bastion.filter(known -> user.isEmpty() || user.get().equals(known.user()));
        Integer port = parts.group(4) != null
                ? Integer.valueOf(parts.group(4))
                : bastion.filter(known -> arguments.first("port").isEmpty())
                        .map(SshTarget::port)
                        .orElse(null);
        return new SshTarget(
                address,
                bastion.map(SshTarget::address).orElse(address),
                port,
                user.or(() -> bastion.map(SshTarget::user)).orElse(null),
                sameLogin.map(SshTarget::password).orElse(null),
                sameLogin.map(SshTarget::keyFile).orElse(null),
                false,
                null,
                List.of(),
                List.of(),
                origin == null ? Map.of() : Map.of("", origin, "ansible_ssh_common_args", origin));
    }

    private Hop hop(SshTarget target, SshArguments arguments) {
        String address = arguments
                .first("hostname")
                .map(name -> name.replace("%h", target.address()))
                .orElse(target.address())
                .replaceFirst("^\\[(.*)]$", "$1");
        int port = target.port() != null ? target.port() : arguments.number("port", 22);
        String user =
                target.user() != null ? target.user() : arguments.first("user").orElseGet(this::localUser);
        Function<String, Path> paths = text -> Path.of(expand(text, address, port, user));
        Optional<String> alias = arguments.first("hostkeyalias");
        String name = alias.orElse(address).toLowerCase(Locale.ROOT);
        int keepAlive = arguments.number("serveraliveinterval", 0);
        int silence = keepAlive == 0
                ? 30
                : Math.min(600, keepAlive * Math.min(600, arguments.number("serveralivecountmax", 3)));
        if (!arguments.ignored().isEmpty()) {
            remarks.accept(Finding.warning("ssh-option-ignored", "some ssh options have no effect")
                    .seen(String.join(", ", arguments.ignored()))
                    .from(argumentsOrigin(target))
                    .fix("remove them, unless other tools need them"));
        }
        Map<String, Origin> origins = new HashMap<>(target.origins());
        Origin keyOrigin =
                target.keyFile() == null && !arguments.all("identityfile").isEmpty()
                        ? argumentsOrigin(target)
                        : target.origins().getOrDefault(KEY_FILE, host.origins().get(KEY_FILE));
        if (keyOrigin != null) {
            origins.put(KEY_FILE, keyOrigin);
        }
        return new Hop(
                address,
                port,
                name,
                port == 22 || alias.isPresent() ? name : "[" + name + "]:" + port,
                arguments.choice("addressfamily", "any", "inet", "inet6"),
                credentials(target, arguments, user, paths),
                trust(target, arguments, paths),
                new Hop.Patience(
                        arguments.number("connecttimeout", hostArguments.number("connecttimeout", 10)),
                        Math.max(1, Math.min(5, silence / 3)),
                        Math.max(2, silence)),
                origins);
    }

    private Hop.Credentials credentials(
            SshTarget target, SshArguments arguments, String user, Function<String, Path> paths) {
        List<Path> keyFiles = keyFiles(target, arguments, paths);
        Set<String> methods = new LinkedHashSet<>(List.of(arguments
                .first("preferredauthentications")
                .orElse("publickey,password,keyboard-interactive")
                .split(",", -1)));
        Map.of("pubkey", "publickey", "password", "password", "kbdinteractive", "keyboard-interactive")
                .forEach((option, method) -> {
                    if (arguments.choice(option + "authentication", "yes", "no").equals("no")) {
                        methods.remove(method);
                    }
                });
        String agent = arguments.first("identityagent").orElse("SSH_AUTH_SOCK");
        return new Hop.Credentials(
                user,
                target.password(),
                keyFiles.isEmpty() ? keyFiles(host, hostArguments, paths) : keyFiles,
                arguments.first("certificatefile").map(paths).orElse(null),
                arguments.choice("identitiesonly", "no", "yes").equals("yes"),
                switch (agent) {
                    case "none" -> null;
                    case "SSH_AUTH_SOCK", "$SSH_AUTH_SOCK" ->
                        options.environment().get("SSH_AUTH_SOCK");
                    default -> paths.apply(agent).toString();
                },
                methods);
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
                    .from(argumentsOrigin(target))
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

    private String expand(String text, String address, int port, String user) {
        return TOKEN.matcher(text)
                .replaceAll(token -> Matcher.quoteReplacement(
                        switch (token.group()) {
                            case "~", "%d" -> options.home().toString();
                            case "%h" -> address;
                            case "%p" -> String.valueOf(port);
                            case "%r" -> user;
                            case "%u" -> localUser();
                            case "%%" -> "%";
                            default -> options.environment().getOrDefault(token.group(1), token.group());
                        }));
    }

    private String localUser() {
        return options.environment().getOrDefault("USER", System.getProperty("user.name"));
    }

    private static SshArguments arguments(SshTarget target) {
        SshArguments arguments = new SshArguments(target.sshArguments(), argumentsOrigin(target));
        if (!arguments.operands().isEmpty() || arguments.first("-W").isPresent()) {
            throw arguments.refuse(
                    String.join(" ", target.sshArguments()) + " holds more than options",
                    "put quotes around a value that has spaces, as in -o ProxyCommand=\"ssh -W %h:%p HOST\"");
        }
        return arguments;
    }

    private static @Nullable Origin argumentsOrigin(SshTarget target) {
        return Stream.of("ansible_ssh_common_args", "ansible_ssh_extra_args", "")
                .map(target.origins()::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }
}
