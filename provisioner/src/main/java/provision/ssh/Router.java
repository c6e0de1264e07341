package provision.ssh;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.diagnostic.Secret;

/** Works out the hops to one host. A route in its ssh arguments wins over the bastion group, and that over ssh_config. */
final class Router {
    private static final int MOST_JUMPS = 12;
    private static final Pattern DESTINATION =
            Pattern.compile("(?:ssh://)?(?:(.+)@)?(?:\\[([^\\]]+)\\]|([^\\s:@\\[\\]]+))(?::(\\d{1,5}))?");
    private static final Pattern SHELL_SYNTAX = Pattern.compile("[$`|;&<>()]");

    private final SshConfig config;
    private final SshTarget host;
    private final Consumer<Finding> remarks;
    private final SshArguments hostArguments;
    private final HopReader reader;

    Router(SshOptions options, SshConfig config, SshTarget host, Consumer<Finding> remarks) {
        this.config = config;
        this.host = host;
        this.remarks = remarks;
        this.hostArguments = arguments(host);
        this.reader = new HopReader(options, host, hostArguments, remarks);
    }

    /** The jump hosts, outermost first, and then the host. */
    List<Hop> route() {
        if (host.jumps().isEmpty()
                || hostArguments.earlier("proxyjump", "proxycommand").isPresent()) {
            return wayTo(host, hostArguments, 0);
        }
        List<Hop> hops = new ArrayList<>();
        for (SshTarget bastion : host.jumps()) {
            if (hops.isEmpty()) {
                List<Hop> way = wayTo(bastion, arguments(bastion), 0);
                Hop hop = way.get(way.size() - 1);
                // Arguments that are set for all hosts may tell the bastion to jump through itself.
                way.stream()
                        .takeWhile(jump -> !jump.endpoint().equals(hop.endpoint()))
                        .forEach(hops::add);
                hops.add(hop);
            } else {
                hops.add(forwarded(bastion, arguments(bastion)));
            }
        }
        hops.add(forwarded(host, hostArguments));
        return hops;
    }

    /** A hop that the one before it forwards to, whatever route its own configuration names. */
    private Hop forwarded(SshTarget target, SshArguments given) {
        return reader.hop(target, config.complete(target, given, remarks), null);
    }

    /** The hops that a target's own options lead through, and then the target. */
    private List<Hop> wayTo(SshTarget target, SshArguments given, int depth) {
        SshArguments arguments = config.complete(target, given, remarks);
        String option = arguments.earlier("proxyjump", "proxycommand").orElse("");
        String value = arguments.first(option).orElse("none");
        if (value.equalsIgnoreCase("none")) {
            return List.of(reader.hop(target, arguments, null));
        }
        if (depth > MOST_JUMPS) {
            throw arguments.refuse(
                    option,
                    "the jump hosts form a loop that includes " + target.address(),
                    "set \"ProxyJump none\" for the outermost jump host, above the lines for all hosts");
        }
        Origin origin = arguments.origin(option);
        List<Hop> hops = new ArrayList<>();
        Secret command = null;
        if (option.equals("proxyjump")) {
            // As in OpenSSH, -F is handed on, and only the first of a list may have a route of its own.
            SshArguments passed = new SshArguments(
                    arguments.configFile().map(file -> List.of("-F", file)).orElse(List.of()), origin);
            String user = reader.tokens(target, arguments).getOrDefault("%r", "");
            for (String destination : value.replace("%r", user).split(",", -1)) {
                SshTarget jump = jump(destination, passed, origin);
                hops.addAll(hops.isEmpty() ? wayTo(jump, passed, depth + 1) : List.of(forwarded(jump, passed)));
            }
        } else {
            String text = reader.command(target, arguments);
            Optional<SshArguments> inner = plainForwarding(text, reader.tokens(target, arguments), origin);
            if (inner.isPresent()) {
                hops.addAll(wayTo(jump(inner.get().operands().get(0), inner.get(), origin), inner.get(), depth + 1));
            } else if (arguments.choice("proxyusefdpass", "no", "yes").equals("yes")) {
                throw arguments.refuse(
                        "proxyusefdpass",
                        "ProxyUseFdpass is not supported",
                        "use a ProxyCommand that relays the connection on its stdin and stdout");
            } else {
                command = new Secret(text);
            }
        }
        hops.add(reader.hop(target, arguments, command));
        return hops;
    }

    /** The arguments of a command that is just "ssh -W %h:%p HOST". As a hop of our own, it gets exact findings. */
    private static Optional<SshArguments> plainForwarding(
            String command, Map<String, String> tokens, @Nullable Origin origin) {
        List<String> words = ShellWords.split(command).orElse(List.of()).stream()
                .dropWhile("exec"::equals)
                .toList();
        if (words.isEmpty()
                || !words.get(0).matches("(.*/)?ssh")
                || SHELL_SYNTAX.matcher(command).find()) {
            return Optional.empty();
        }
        try {
            SshArguments inner = new SshArguments(words.subList(1, words.size()), origin);
            String forward = inner.first("-W").orElse("").replaceAll("[\\[\\]]", "");
            return inner.operands().size() == 1 && forward.equals(tokens.get("%h") + ":" + tokens.get("%p"))
                    ? Optional.of(inner)
                    : Optional.empty();
        } catch (Failure onlySshKnowsTheOption) {
            return Optional.empty();
        }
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
        return Stream.of("ansible_ssh_common_args", "ansible_ssh_extra_args", "ansible_ssh_args", "")
                .map(target.origins()::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }
}
