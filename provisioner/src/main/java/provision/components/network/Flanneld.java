package provision.components.network;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import provision.cluster.Component;
import provision.components.ApiObjects;
import provision.components.ComponentDaemon;
import provision.components.Flags;
import provision.components.Issued;
import provision.host.HostFacts;
import provision.kube.Layout;
import provision.plan.Expectation;
import provision.plan.Footprint;
import provision.plan.Listener;
import provision.plan.Machine;
import provision.plan.Site;

/** flanneld, which takes its node's pod range from the API and routes to the others'. */
public final class Flanneld extends ComponentDaemon {
    public static final Flanneld DAEMON = new Flanneld();
    private static final String USER = "flannel";
    private static final String HEALTH_PORT = "10244";
    public static final String CONFIG = Layout.CONFIG + "/flannel.json";
    public static final String LEASE = "/run/flannel/subnet.env";

    private Flanneld() {
        super(Component.FLANNELD);
    }

    @Override
    public List<String> binaries() {
        return List.of(name(), "cni/flannel");
    }

    @Override
    protected Map<String, String> environment(Machine host) {
        return Map.of("NODE_NAME", host.node().nodeName());
    }

    @Override
    public List<Issued> identities(Site site, Machine host) {
        return List.of(Issued.nodeClient(site, name(), USER));
    }

    @Override
    public List<Map<String, Object>> rights() {
        return List.of(
                ApiObjects.role(
                        "provision:flannel",
                        List.of(
                                ApiObjects.rule("", List.of("nodes"), "get", "list", "watch"),
                                ApiObjects.rule("", List.of("nodes/status"), "patch"))),
                ApiObjects.binding("provision:flannel", "provision:flannel", ApiObjects.subject("User", USER)));
    }

    @Override
    public Expectation ready(Site site, Machine host) {
        return FlannelHealth.leased(host, healthPort(host));
    }

    private String healthPort(Machine host) {
        return given(host.node(), "healthz-port").orElse(HEALTH_PORT);
    }

    @Override
    public Footprint footprint(Site site, Machine host) {
        Footprint common = Cni.RULES
                .listening(Listener.tcp(
                        name(), given(host.node(), "healthz-ip").orElse(Listener.LOOPBACK) + ":" + healthPort(host), 0))
                .with(Footprint.Kind.FOLDER, "/run/flannel", "/var/lib/cni/flannel")
                .with(Footprint.Kind.LINK, Flannel.VXLAN.link())
                .with(Footprint.Kind.EVIDENCE, CONFIG, LEASE);
        Listener.Access access = new Listener.Access(
                "flannel's VXLAN",
                Listener.Reach.SUBNET,
                Listener.Client.nodes("pods cannot reach pods on other nodes").inRing());
        return site.podNetwork()
                .overlay()
                .map(overlay -> common.with(Footprint.Kind.MODULE, "vxlan")
                        .listening(Listener.exposed(Listener.udp(name(), overlay.port()), access)))
                .orElse(common);
    }

    @Override
    protected Flags ours(Site site, Machine host) {
        Flags flags = new Flags()
                .set("kube-subnet-mgr", true)
                .kubeconfig("kubeconfig-file", name())
                .reading("net-config-path", CONFIG)
                .set("iface", Objects.requireNonNullElse(host.node().flannelInterface(), host.ip()))
                .set("ip-masq", true)
                .set("healthz-ip", "127.0.0.1")
                .set("healthz-port", HEALTH_PORT);
        // Unless the host is behind NAT, peers must use the address of the overlay's own interface. host-gw routes
        // through that address in any case, and flanneld exits if it is told of another.
        boolean translated = !host.accessIp().equals(host.ip())
                && (site.podNetwork().overlay().isPresent() || host.accessIp().equals(address(host)));
        return translated ? flags.set("public-ip", host.accessIp()) : flags;
    }

    /** The address that flanneld takes from its --iface. */
    public static String address(Machine host) {
        return host.facts().addresses().stream()
                .filter(address -> address.link().equals(host.node().flannelInterface()))
                .map(HostFacts.Address::ip)
                .findFirst()
                .orElse(host.ip());
    }
}
