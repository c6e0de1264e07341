package provision.components.etcd;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.cluster.Cluster;
import provision.cluster.Component;
import provision.cluster.Endpoint;
import provision.cluster.Flag;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.components.ComponentDaemon;
import provision.components.Flags;
import provision.components.Identities;
import provision.components.Issued;
import provision.host.FileState;
import provision.host.Probe;
import provision.host.Script;
import provision.host.ServiceSpec;
import provision.kube.EtcdRoll;
import provision.kube.Etcdctl;
import provision.kube.Layout;
import provision.pki.Authority;
import provision.pki.Identity;
import provision.plan.Diagnosis;
import provision.plan.Expectation;
import provision.plan.Footprint;
import provision.plan.Listener;
import provision.plan.Machine;
import provision.plan.Resource;
import provision.plan.Rollout;
import provision.plan.Site;
import provision.plan.TextFile;

/**
 * etcd, with mutual TLS for clients and peers, under an authority of its own. It lists no members, because
 * etcd reads that list only at its first start. So a change of members restarts none, and a member that has lost its
 * data stops with an error where it would otherwise found a second cluster.
 */
public final class Etcd extends ComponentDaemon {
    public static final Etcd DAEMON = new Etcd();
    public static final int CLIENT_PORT = 2379;
    public static final int PEER_PORT = 2380;

    /** Copies of its two keys for etcd's own user, since the CIS benchmark wants all of the pki folder to be root's. */
    public static final String KEYS = Layout.CONFIG + "/etcd-keys";

    private static final String CORRUPTION_CHECK = "experimental-initial-corrupt-check";
    private static final String STATE = "initial-cluster-state";

    private Etcd() {
        super(Component.ETCD);
    }

    @Override
    public boolean runsOn(Cluster cluster, Node node) {
        return node.is(Role.ETCD);
    }

    @Override
    public List<String> binaries() {
        return List.of(name(), "etcdctl");
    }

    @Override
    protected List<String> after() {
        return List.of();
    }

    @Override
    public List<Diagnosis.Suspect> dependsOn(Site site, Machine host) {
        return List.of();
    }

    @Override
    public Expectation ready(Site site, Machine host) {
        return EtcdHealth.servingDespite(Etcdctl.ALARMS);
    }

    @Override
    public Optional<Rollout> rollout(Site site, Machine host) {
        return Optional.of(Rollout.behind(
                EtcdHealth.quorumWithout(site, host),
                name(),
                EtcdHealth.voting(),
                context -> new EtcdReconfiguration(site, host, context).yieldLeadership()));
    }

    /** etcd's gateway calls its own server with the serving certificate, so that one is a client too. */
    @Override
    public List<Issued> identities(Site site, Machine host) {
        Authority authority = site.trust().etcd();
        Identity member = new Identity(
                host.node().nodeName(),
                List.of(),
                Identities.join(
                        Identities.join(Identities.ownNames(host), Identities.LOOPBACK),
                        host.node().exposure().etcdNames()),
                true,
                true);
        return List.of(
                new Issued("etcd/server", authority, member),
                new Issued("etcd/peer", authority, member),
                new Issued("etcd/client", authority, Identities.client("etcdctl")));
    }

    @Override
    public Optional<Serving> serving(Site site, Machine host) {
        return Optional.of(new Serving(
                        "etcd/server", Listener.LOOPBACK, Integer.toString(CLIENT_PORT), "", "etcdctl", false))
                .filter(ours -> !sets(host.node(), "cert-file"));
    }

    @Override
    public Footprint footprint(Site site, Machine host) {
        Listener.Access clients = new Listener.Access(
                "etcd's clients",
                Listener.Reach.SOURCES,
                Listener.Client.of(Role.CONTROL_PLANE, "the apiserver cannot reach etcd"),
                Listener.Client.of(Role.ETCD, "etcd members cannot join")
                        .dispensableIf(source -> source.facts().served().contains(name())));
        Listener.Access peers = new Listener.Access(
                "etcd's peers",
                Listener.Reach.SOURCES,
                Listener.Client.of(Role.ETCD, "etcd's members cannot reach each other"));
        return Footprint.NONE
                .listening(Listener.exposed(urls(host, "listen-client-urls", clientUrls(host)), clients))
                .listening(urls(host, "listen-client-http-urls", ""))
                .listening(Listener.exposed(urls(host, "listen-peer-urls", peerUrl(host.ip())), peers))
                .listening(Listener.scraped(urls(host, "listen-metrics-urls", metricsUrls(host))))
                .with(Footprint.Kind.DISPLACED, name())
                .with(Footprint.Kind.FOLDER, host.node().etcdDataDir() + "/member")
                .with(
                        Footprint.Kind.FOLDER,
                        given(host.node(), "wal-dir").stream().toList());
    }

    private List<Listener> urls(Machine host, String flag, String ours) {
        return Stream.of(given(host.node(), flag).orElse(ours).split(","))
                .flatMap(url -> Listener.tcp(name(), url, 0).stream())
                .toList();
    }

    private static String metricsUrls(Machine host) {
        Integer port = host.node().exposure().etcdMetricsPort();
        return port == null ? "" : "http://" + host.ip() + ":" + port + ",http://" + Listener.LOOPBACK + ":" + port;
    }

    private static String clientUrls(Machine host) {
        return clientUrl(host.ip()) + "," + clientUrl(Listener.LOOPBACK);
    }

    public static String clientUrl(String address) {
        return new Endpoint(address, CLIENT_PORT).url();
    }

    public static String peerUrl(String address) {
        return new Endpoint(address, PEER_PORT).url();
    }

    @Override
    protected Flags ours(Site site, Machine host) {
        Flags flags = checkingCorruption(site, host);
        if (!metricsUrls(host).isEmpty()) {
            flags.set("listen-metrics-urls", metricsUrls(host));
        }
        return flags.set("name", host.node().nodeName())
                .set("data-dir", host.node().etcdDataDir())
                .set("listen-client-urls", clientUrls(host))
                .set("advertise-client-urls", clientUrl(host.accessIp()))
                .set("listen-peer-urls", peerUrl(host.ip()))
                .set("initial-advertise-peer-urls", peerUrl(host))
                .set(STATE, "existing")
                .set("initial-cluster-token", site.clusterId())
                .set("client-cert-auth", true)
                .reading("trusted-ca-file", Layout.certificate(Layout.ETCD_CA))
                .reading("cert-file", Layout.certificate("etcd/server"))
                .reading("key-file", KEYS + "/server.key")
                .set("peer-client-cert-auth", true)
                .reading("peer-trusted-ca-file", Layout.certificate(Layout.ETCD_CA))
                .reading("peer-cert-file", Layout.certificate("etcd/peer"))
                .reading("peer-key-file", KEYS + "/peer.key")
                .set("snapshot-count", 10000);
    }

    /** A member compares its data with its peers' before it serves. etcd 3.6 refuses the old flag beside the gate. */
    private Flags checkingCorruption(Site site, Machine host) {
        return site.version(name(), host)
                .filter(version -> !sets(host.node(), CORRUPTION_CHECK))
                .map(version -> version.atLeast(3, 6)
                        ? new Flags().set("feature-gates", "InitialCorruptCheck=true")
                        : new Flags().set(CORRUPTION_CHECK, true))
                .orElseGet(Flags::new);
    }

    /** Each start hands them to etcd's user, so who owns them is no drift. */
    @Override
    public List<Resource> files(Site site, Machine host) {
        return super.files(site, host).stream()
                .map(file -> Resource.of(
                        file.name(),
                        FileState.withContent(file.name()),
                        held -> ((TextFile) file)
                                .against(held.map(
                                        state -> new FileState(state.mode(), true, state.sha256(), state.content())))))
                .toList();
    }

    @Override
    protected String variable(Flag flag) {
        return "ETCD_" + flag.name().toUpperCase(Locale.ROOT).replaceAll("[-.]", "_");
    }

    public static String peerUrl(Machine host) {
        return peerUrl(host.accessIp());
    }

    /** The inventory's members, as {@code --initial-cluster} takes them. */
    public static String initialCluster(Site site) {
        return site.cluster().with(Role.ETCD).stream()
                .map(node -> node.nodeName() + "=" + peerUrl(site.address(node)))
                .sorted()
                .collect(Collectors.joining(","));
    }

    /** The service for a member's first start alone. It is root's, since etcd makes its log's folder beside its final place. */
    public static ServiceSpec firstStart(Site site, Machine host, String members, boolean founding) {
        ServiceSpec usual = DAEMON.spec(site, host);
        List<String> command = Stream.concat(
                        usual.command().stream().filter(word -> !(founding && word.startsWith("--" + STATE + "="))),
                        Stream.of("--initial-cluster=" + members))
                .toList();
        return usual.running(command);
    }

    /** Absent where the host holds no member. The log shows that: a start that fails leaves the other files too. */
    public static Probe<String> founders(Machine host) {
        return Probe.text(Script.of("etcd-founders", dataDir(host), logDir(host)));
    }

    /** Where the data was put, which a changed {@code etcd_data_dir} does not move. */
    public static String dataDir(Machine host) {
        return host.record()
                .filter(record -> host.facts().served().contains(Component.ETCD.binary()))
                .map(record -> record.settings().get("etcd_data_dir"))
                .orElse(host.node().etcdDataDir());
    }

    /** The folder of the write-ahead log. */
    public static String logDir(Machine host) {
        return DAEMON.given(host.node(), "wal-dir")
                .filter(folder -> !folder.isEmpty())
                .orElse(dataDir(host) + "/member/wal");
    }

    public static Probe<EtcdRoll> roll(Site site) {
        return EtcdRoll.probe(site.addresses(Role.ETCD).values());
    }

    /** The reached hosts that have run a member, and so can ask etcd. */
    public static List<Machine> veterans(Site site) {
        return site.machines().values().stream()
                .filter(host -> host.facts().served().contains(Component.ETCD.binary()))
                .toList();
    }

    /** Whether an etcd cluster has served these hosts. No other is ever founded then. */
    public static boolean established(Site site) {
        return !veterans(site).isEmpty()
                || site.machines().values().stream()
                        .anyMatch(host -> host.facts().served().contains(Component.APISERVER.binary()));
    }
}
