package provision.components;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.cluster.Component;
import provision.cluster.Flag;
import provision.cluster.Role;
import provision.host.Probe;
import provision.host.Script;
import provision.host.ServiceSpec;
import provision.kube.EtcdRoll;
import provision.kube.Layout;
import provision.plan.Machine;
import provision.plan.Site;

/**
 * etcd's command line: mutual TLS for clients and peers, under an authority of its own. It lists no members, because
 * etcd reads that list only at its first start. So a change of members restarts none, and a member that has lost its
 * data stops with an error where it would otherwise found a second cluster.
 */
public final class Etcd {
    /** Copies of its two keys for etcd's own user, since the CIS benchmark wants all of the pki folder to be root's. */
    public static final String KEYS = Layout.CONFIG + "/etcd-keys";

    private static final String CORRUPTION_CHECK = "experimental-initial-corrupt-check";
    private static final String STATE = "initial-cluster-state";

    private Etcd() {}

    static Flags flags(Site site, Machine host) {
        return checkingCorruption(site, host)
                .set("name", host.node().nodeName())
                .set("data-dir", host.node().etcdDataDir())
                .set(
                        "listen-client-urls",
                        Ports.url(host.ip(), Ports.ETCD_CLIENT) + "," + Ports.url("127.0.0.1", Ports.ETCD_CLIENT))
                .set("advertise-client-urls", Ports.url(host.accessIp(), Ports.ETCD_CLIENT))
                .set("listen-peer-urls", Ports.url(host.ip(), Ports.ETCD_PEER))
                .set("initial-advertise-peer-urls", peerUrl(host))
                .set(STATE, "existing")
                .set("initial-cluster-token", site.clusterId())
                .set("client-cert-auth", true)
                .set("trusted-ca-file", Layout.certificate(Layout.ETCD_CA))
                .set("cert-file", Layout.certificate("etcd/server"))
                .set("key-file", KEYS + "/server.key")
                .set("peer-client-cert-auth", true)
                .set("peer-trusted-ca-file", Layout.certificate(Layout.ETCD_CA))
                .set("peer-cert-file", Layout.certificate("etcd/peer"))
                .set("peer-key-file", KEYS + "/peer.key")
                .set("snapshot-count", 10000);
    }

    /** A member compares its data with its peers' before it serves. etcd 3.6 refuses the old flag beside the gate. */
    private static Flags checkingCorruption(Site site, Machine host) {
        return site.version(Component.ETCD.binary(), host)
                .filter(version -> !Flags.given(host, Component.ETCD, CORRUPTION_CHECK))
                .map(version -> version.atLeast(3, 6)
                        ? new Flags().set("feature-gates", "InitialCorruptCheck=true")
                        : new Flags().set(CORRUPTION_CHECK, true))
                .orElseGet(Flags::new);
    }

    /** The variable that etcd reads in place of a flag. */
    static String variable(Flag flag) {
        return "ETCD_" + flag.name().toUpperCase(Locale.ROOT).replaceAll("[-.]", "_");
    }

    public static String peerUrl(Machine host) {
        return Ports.url(host.accessIp(), Ports.ETCD_PEER);
    }

    /** The inventory's members, as {@code --initial-cluster} takes them. */
    public static String initialCluster(Site site) {
        return site.cluster().with(Role.ETCD).stream()
                .map(node -> node.nodeName() + "=" + Ports.url(site.address(node), Ports.ETCD_PEER))
                .sorted()
                .collect(Collectors.joining(","));
    }

    /** The service for a member's first start alone. It is root's, since etcd makes its log's folder beside its final place. */
    public static ServiceSpec firstStart(Site site, Machine host, String members, boolean founding) {
        ServiceSpec usual = Daemons.spec(site, host, Component.ETCD);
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
        return host.node().extraFlags(Component.ETCD).stream()
                .filter(flag -> flag.name().equals("wal-dir"))
                .reduce((first, last) -> last)
                .map(Flag::value)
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
