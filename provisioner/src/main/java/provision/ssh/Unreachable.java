package provision.ssh;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.util.Locale;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.schmizz.sshj.connection.channel.OpenFailException;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;

/** Names the reason why a hop did not get as far as the login. */
final class Unreachable {
    private static final Pattern NO_SETTLEMENT =
            Pattern.compile("settlement of (?:Client2Server|Server2Client)?(\\w+?)Algorithms: \\[(.*)] and \\[(.*)]");

    private Unreachable() {}

    /** No TCP connection, from the controller or from a jump host, whose words are those of its C library. */
    static Finding connecting(Hop hop, IOException error) {
        String cause = Causes.of(error);
        String words = cause.toLowerCase(Locale.ROOT);
        if (error instanceof OpenFailException failed
                && failed.getReason() == OpenFailException.Reason.ADMINISTRATIVELY_PROHIBITED) {
            return Finding.error("ssh-jump-forwarding", "the jump host does not forward connections")
                    .seen(hop.endpoint() + ": administratively prohibited (" + cause + ")")
                    .from(hop.origin("ansible_ssh_common_args"))
                    .fix("on the jump host, set \"AllowTcpForwarding yes\" in sshd_config, and check PermitOpen and"
                            + " the key's options in authorized_keys");
        }
        if (error instanceof UnknownHostException || words.matches(".*(not known|name resolution|no address).*")) {
            return Finding.error("ssh-name-unresolved", "the host's name does not resolve")
                    .seen(cause.contains(hop.address()) ? cause : hop.address() + ": " + cause)
                    .from(hop.origin("ansible_host"))
                    .fix("correct the name, or set ansible_host to the address");
        }
        if (words.contains("refused")) {
            return Finding.error("ssh-refused", "the connection to the SSH port is refused")
                    .seen(hop.endpoint() + ": connection refused")
                    .from(portOrigin(hop))
                    .fix("start sshd on the host, or correct ansible_host and ansible_port");
        }
        if (error instanceof SocketTimeoutException
                || error.getCause() instanceof TimeoutException
                || words.contains("timed out")) {
            return Finding.error("ssh-timeout", "the connection to the SSH port timed out")
                    .seen(hop.endpoint() + ": no answer within "
                            + hop.patience().connect() + " s")
                    .from(hop.origin("ansible_host"))
                    .fix("check that the host is up, that the address is right, and that no firewall drops the port");
        }
        return Finding.error("ssh-unreachable", "the host is unreachable")
                .seen(hop.endpoint() + ": " + cause)
                .from(hop.origin("ansible_host"))
                .fix("check that the host is up, that the address is right, and that there is a route to it");
    }

    /** Connected, but the key exchange did not complete. */
    static Finding greeting(Hop hop, Greeting greeting, IOException error) {
        String cause = Causes.of(error);
        Matcher algorithms = NO_SETTLEMENT.matcher(cause);
        if (algorithms.find()) {
            return noCommonAlgorithm(hop, algorithms);
        }
        String line = greeting.firstLine();
        boolean turnedAway = line.isEmpty() || line.matches("Exceeded MaxStartups|Not allowed at this time");
        if (!greeting.identified() && !turnedAway) {
            return Finding.error("ssh-not-ssh", "what listens on the SSH port is not an SSH 2 server")
                    .seen(hop.endpoint() + " answered \"" + line + "\"")
                    .from(portOrigin(hop))
                    .fix("set ansible_port to the port that sshd listens on");
        }
        if (greeting.expired() || error.getCause() instanceof TimeoutException) {
            return Finding.error("ssh-timeout", "the SSH port accepts the connection, but the handshake timed out")
                    .seen(hop.endpoint()
                            + (line.isEmpty()
                                    ? " sent no SSH greeting within "
                                            + hop.patience().connect() + " s"
                                    : " went silent after \"" + line + "\""))
                    .from(portOrigin(hop))
                    .fix("check that this is sshd's port, that the host is not frozen or overloaded, and that"
                            + " full-size packets reach it");
        }
        return Finding.error("ssh-closed", "the server closes the connection before the login")
                .seen(hop.endpoint() + ": " + (line.isEmpty() ? "" : "\"" + line + "\", then: ") + cause)
                .from(portOrigin(hop))
                .fix("check that this is sshd's port, and read its log: MaxStartups, PerSourcePenalties, hosts.deny,"
                        + " fail2ban and missing host keys all do this");
    }

    private static Finding noCommonAlgorithm(Hop hop, Matcher lists) {
        String setting =
                switch (lists.group(1)) {
                    case "KeyExchange" -> "KexAlgorithms";
                    case "HostKey" -> "HostKeyAlgorithms";
                    case "Cipher" -> "Ciphers";
                    case "MAC" -> "MACs";
                    default -> "Compression";
                };
        String markers = ", (ext-info|kex-strict)-[^,]*";
        return Finding.error("ssh-algorithm", "sshd and this tool have no algorithm in common for " + setting)
                .seen("the server offers " + lists.group(3).replaceAll(markers, "") + "\nthis tool offers "
                        + lists.group(2).replaceAll(markers, ""))
                .from(hop.origin("ansible_host"))
                .fix("add one that this tool offers to " + setting + " in sshd_config, and reload sshd");
    }

    private static @Nullable Origin portOrigin(Hop hop) {
        return hop.origins().getOrDefault("ansible_port", hop.origin("ansible_host"));
    }
}
