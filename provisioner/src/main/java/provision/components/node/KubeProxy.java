package provision.components.node;

import java.util.List;
import provision.cluster.Cluster;
import provision.cluster.Component;
import provision.cluster.Endpoint;
import provision.cluster.Node;
import provision.components.ComponentDaemon;
import provision.components.Flags;
import provision.components.Issued;
import provision.components.ServiceHealth;
import provision.plan.Expectation;
import provision.plan.Footprint;
import provision.plan.Listener;
import provision.plan.Machine;
import provision.plan.Site;

/** kube-proxy. It has no configuration file: with one it ignores most flags, and so would ignore the inventory's. */
public final class KubeProxy extends ComponentDaemon {
    public static final KubeProxy DAEMON = new KubeProxy();

    /** What any rule of iptables is made of. */
    public static final List<String> IPTABLES =
            List.of("nft_compat", "xt_addrtype", "xt_comment", "xt_conntrack", "xt_mark", "xt_MASQUERADE");

    private static final int HEALTH_PORT = 10256;

    private KubeProxy() {
        super(Component.KUBE_PROXY);
    }

    @Override
    public boolean runsOn(Cluster cluster, Node node) {
        return node.runsPods() && cluster.network().kubeProxy();
    }

    @Override
    protected Flags ours(Site site, Machine host) {
        Flags flags = new Flags()
                .kubeconfig("kubeconfig", name())
                .set("hostname-override", host.node().nodeName())
                .set("cluster-cidr", site.network().pods());
        // The size of the conntrack table is the whole machine's business.
        return host.facts().container() ? flags.set("conntrack-max-per-core", 0) : flags;
    }

    public static String mode(Machine host) {
        return DAEMON.given(host.node(), "proxy-mode").orElse("");
    }

    @Override
    public List<Issued> identities(Site site, Machine host) {
        return List.of(Issued.nodeClient(site, name(), "system:kube-proxy"));
    }

    @Override
    public Expectation ready(Site site, Machine host) {
        Endpoint at = health(host).stream()
                .map(Listener::at)
                .findFirst()
                .orElse(new Endpoint(Listener.LOOPBACK, HEALTH_PORT));
        return ServiceHealth.answers(
                name(), ServiceHealth.http(ServiceHealth.local(at.address()), Integer.toString(at.port()), "/healthz"));
    }

    private List<Listener> health(Machine host) {
        return Listener.tcp(name(), given(host.node(), "healthz-bind-address").orElse(Listener.ANY), HEALTH_PORT);
    }

    @Override
    public Footprint footprint(Site site, Machine host) {
        Footprint common = Footprint.NONE
                .listening(health(host))
                .listening(Listener.scraped(Listener.tcp(
                        name(), given(host.node(), "metrics-bind-address").orElse(Listener.LOOPBACK), 10249)))
                .with(Footprint.Kind.MODULE, "br_netfilter")
                // It exits if it finds no conntrack table to size, and in these modes none of its rules has loaded that
                // yet.
                .with(
                        !host.facts().container() && List.of("ipvs", "nftables").contains(mode(host))
                                ? Footprint.Kind.MODULE
                                : Footprint.Kind.NETFILTER,
                        "nf_conntrack")
                .with(Footprint.Kind.SYSCTL, "net/ipv4/conf/all/route_localnet")
                .with(Footprint.Kind.LINK, "kube-ipvs0");
        Footprint iptables = common.with(Footprint.Kind.NETFILTER, IPTABLES);
        return switch (mode(host)) {
            case "nftables" -> common.with(Footprint.Kind.NETFILTER, "nf_tables");
            case "ipvs" -> iptables.with(Footprint.Kind.NETFILTER, "ip_vs", "xt_set");
            default -> iptables.with(Footprint.Kind.NETFILTER, "xt_nat", "xt_recent", "xt_statistic", "ipt_REJECT");
        };
    }
}
