package provision.ssh;

import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import net.schmizz.keepalive.KeepAliveRunner;
import net.schmizz.sshj.Config;
import net.schmizz.sshj.SSHClient;
import net.schmizz.sshj.connection.channel.Channel;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;

/** One round of connections: takes each host from its inventory entry to a root shell, hop by hop. */
final class Dialer {
    private static final int TRIES = 6;
    private static final int HANDSHAKE_MILLIS = 30_000;
    /** The wire ends waits on a frozen host. On a slow link, a request may queue behind an upload for long. */
    private static final int REQUEST_MILLIS = 600_000;

    private final SshOptions options;
    private final Config config;
    private final Keyring keyring;
    private final HostKeyStore store;
    private final ScheduledExecutorService timer;
    private final Map<List<Object>, Gate> gates = new ConcurrentHashMap<>();
    private final Map<String, NewKey> newKeys = new ConcurrentHashMap<>();

    Dialer(SshOptions options, Config config, Keyring keyring, HostKeyStore store, ScheduledExecutorService timer) {
        this.options = options;
        this.config = config;
        this.keyring = keyring;
        this.store = store;
        this.timer = timer;
    }

    /** The keys that stopped a connection and that the operator may be asked about, by name. */
    List<NewKey> newKeys() {
        return List.copyOf(new TreeMap<>(newKeys).values());
    }

    Shell open(SshTarget target, Consumer<Finding> remarks) throws InterruptedException {
        List<Hop> route = new Router(options, target, remarks).route();
        Link link = null;
        boolean opened = false;
        try {
            for (int i = 0; i < route.size(); i++) {
                link = advance(route, i, link, remarks);
                options.trace()
                        .accept(target.name() + ": logged in to " + route.get(i).endpoint() + " as "
                                + route.get(i).credentials().user() + " ("
                                + Causes.printable(link.client().getTransport().getServerVersion()) + ")");
            }
            Shell shell = becomeRoot(target, route.get(route.size() - 1), Objects.requireNonNull(link));
            opened = true;
            return shell;
        } finally {
            if (!opened && link != null) {
                link.wire().close();
            }
        }
    }

    private Shell becomeRoot(SshTarget target, Hop hop, Link link) {
        link.wire().watch(hop.patience().silence());
        return new Becoming(
                        target,
                        hop.credentials().user(),
                        launcher -> new SshShell(
                                target.name(), link.wire(), link.client().getConnection(), launcher, options.trace()))
                .rootShell();
    }

    private Link advance(List<Hop> route, int index, @Nullable Link previous, Consumer<Finding> remarks)
            throws InterruptedException {
        Hop hop = route.get(index);
        List<String> way = route.stream().limit(index).map(Hop::endpoint).toList();
        boolean jump = index < route.size() - 1;
        try {
            List<Object> server = List.of(
                    way, hop.endpoint(), hop.knownAs(), hop.credentials(), hop.trust(), jump ? "" : hop.origins());
            return gates.computeIfAbsent(server, key -> new Gate()).pass(() -> persist(hop, previous, remarks));
        } catch (Failure failure) {
            Finding cause = failure.findings().get(0);
            String via = way.isEmpty() ? "" : "\nreached through " + String.join(", then ", way);
            String hopLine = jump ? "\nthis is hop " + (index + 1) + " of " + route.size() : "";
            throw new Failure(
                    Finding.error(cause.id(), (jump ? "jump host " + hop.endpoint() + ": " : "") + cause.message())
                            .seen(cause.evidence() + hopLine + via)
                            .from(cause.from())
                            .fix(cause.fix()));
        }
    }

    /** A server that is over its MaxStartups drops connections at random, so those get a few more tries. */
    private Link persist(Hop hop, @Nullable Link previous, Consumer<Finding> remarks) {
        List<Identity> identities = keyring.identities(hop);
        for (int attempt = 1; ; attempt++) {
            try {
                return connect(hop, identities, previous, remarks);
            } catch (Failure failure) {
                if (attempt == TRIES || !failure.findings().get(0).id().equals("ssh-closed")) {
                    throw failure;
                }
                try {
                    Thread.sleep(ThreadLocalRandom.current().nextLong(50L << attempt, 100L << attempt));
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                    throw failure;
                }
            }
        }
    }

    private Link connect(Hop hop, List<Identity> identities, @Nullable Link previous, Consumer<Finding> remarks) {
        HostKeyCheck check = new HostKeyCheck(hop, store, remarks);
        Wire wire;
        Channel tunnel = null;
        try {
            if (previous == null) {
                wire = new Wire(socket(hop), timer);
            } else {
                wire = previous.wire();
                previous.client().getConnection().setTimeoutMs(hop.patience().connect() * 1000);
                tunnel = previous.client().newDirectConnection(hop.address(), hop.port());
            }
        } catch (IOException e) {
            throw new Failure(Unreachable.connecting(hop, e));
        }
        SSHClient client = client(hop, check);
        Greeting greeting = new Greeting();
        boolean exchanged = false;
        try {
            wire.handshake(client, tunnel, greeting, hop.patience().connect());
            exchanged = true;
            new Login(client, hop, identities, options.prompter()).perform();
            return new Link(wire, client);
        } catch (IOException e) {
            check.unknown()
                    .filter(key -> hop.trust().newKeys() == Hop.NewKeys.ASK)
                    .ifPresent(
                            key -> newKeys.put(hop.knownAs() + " " + hop.trust().addTo(), new NewKey(hop, key)));
            Finding otherwise =
                    exchanged ? wire.lost(e).from(hop.origin("ansible_host")) : Unreachable.greeting(hop, greeting, e);
            throw new Failure(check.refusal().orElse(otherwise));
        } finally {
            if (previous == null && !client.isAuthenticated()) {
                wire.close();
            }
        }
    }

    private SSHClient client(Hop hop, HostKeyCheck check) {
        SSHClient client = new SSHClient(config);
        client.addHostKeyVerifier(check);
        client.getTransport()
                .setTimeoutMs(Math.max(HANDSHAKE_MILLIS, hop.patience().connect() * 1000));
        client.getConnection().setTimeoutMs(REQUEST_MILLIS);
        KeepAliveRunner keepAlive = (KeepAliveRunner) client.getConnection().getKeepAlive();
        keepAlive.setKeepAliveInterval(hop.patience().keepAlive());
        // Answers come late behind an upload, so counting them would cut a link on which bytes still move.
        keepAlive.setMaxAliveCount(Integer.MAX_VALUE);
        return client;
    }

    private static Socket socket(Hop hop) throws IOException {
        IOException last = new UnknownHostException("no address of the family " + hop.family());
        for (InetAddress address : InetAddress.getAllByName(hop.address())) {
            if (hop.family().equals(address instanceof Inet4Address ? "inet6" : "inet")) {
                continue;
            }
            Socket socket = new Socket(Proxy.NO_PROXY);
            try {
                // Without this, each command waits 40 ms for a delayed acknowledgement.
                socket.setTcpNoDelay(true);
                socket.connect(
                        new InetSocketAddress(address, hop.port()),
                        hop.patience().connect() * 1000);
                return socket;
            } catch (IOException e) {
                socket.close();
                last = last instanceof UnknownHostException ? e : last;
            }
        }
        throw last;
    }

    /** A host key that nobody has confirmed yet. */
    record NewKey(Hop hop, SshKey key) {}

    private record Link(Wire wire, SSHClient client) {}
}
