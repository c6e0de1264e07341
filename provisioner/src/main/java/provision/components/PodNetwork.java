package provision.components;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import provision.host.HostFacts;
import provision.kube.Documents;
import provision.kube.Layout;
import provision.plan.Machine;
import provision.plan.Resource;
import provision.plan.Site;
import provision.plan.TextFile;

/** kube-proxy, flanneld and the CNI configuration. */
public final class PodNetwork {
    public static final String FLANNEL_CONFIG = Layout.CONFIG + "/flannel.json";
    public static final String FLANNEL_LEASE = "/run/flannel/subnet.env";
    public static final String CNI_FILE = Layout.CNI_CONFIG + "/10-provision.conflist";

    private PodNetwork() {}

    /** No configuration file: with one, kube-proxy ignores most flags, and so would ignore the inventory's. */
    static Flags kubeProxy(Site site, Machine host) {
        Flags flags = new Flags()
                .set("kubeconfig", Layout.kubeconfig("kube-proxy"))
                .set("hostname-override", host.node().nodeName())
                .set("cluster-cidr", site.network().pods());
        // The size of the conntrack table is the whole machine's business.
        return host.facts().container() ? flags.set("conntrack-max-per-core", 0) : flags;
    }

    static Flags flanneld(Site site, Machine host) {
        Flags flags = new Flags()
                .set("kube-subnet-mgr", true)
                .set("kubeconfig-file", Layout.kubeconfig("flanneld"))
                .set("net-config-path", FLANNEL_CONFIG)
                .set("iface", Objects.requireNonNullElse(host.node().flannelInterface(), host.ip()))
                .set("ip-masq", true)
                .set("healthz-ip", "127.0.0.1")
                .set("healthz-port", Ports.FLANNELD_HEALTH);
        // Unless the host is behind NAT, peers must use the address of the overlay's own interface. host-gw routes
        // through that address in any case, and flanneld exits if it is told of another.
        boolean translated = !host.accessIp().equals(host.ip())
                && (Kernel.usesVxlan(site.network()) || host.accessIp().equals(flannelAddress(host)));
        return translated ? flags.set("public-ip", host.accessIp()) : flags;
    }

    /** The address that flanneld takes from its --iface. */
    public static String flannelAddress(Machine host) {
        return host.facts().addresses().stream()
                .filter(address -> address.link().equals(host.node().flannelInterface()))
                .map(HostFacts.Address::ip)
                .findFirst()
                .orElse(host.ip());
    }

    public static Resource flannelConfig(Site site) {
        return json(
                FLANNEL_CONFIG,
                Documents.map(
                        "Network",
                        site.network().pods().toString(),
                        "Backend",
                        Map.of("Type", site.network().flannelBackend())));
    }

    public static Resource flannelCni() {
        return cni(Documents.map(
                "type", "flannel", "delegate", Documents.map("hairpinMode", true, "isDefaultGateway", true)));
    }

    /** Without the plugin's own masquerading, which would hide a pod's address from pods on other nodes. */
    public static Resource bridgeCni(Machine host, String podRange) {
        return cni(Documents.map(
                "type",
                "bridge",
                "bridge",
                "cni0",
                "mtu",
                host.address().mtu(),
                "hairpinMode",
                true,
                "isDefaultGateway",
                true,
                "ipam",
                Documents.map("type", "host-local", "ranges", List.of(List.of(Map.of("subnet", podRange))))));
    }

    private static Resource cni(Map<String, Object> plugin) {
        Map<String, Object> portmap = Documents.map("type", "portmap", "capabilities", Map.of("portMappings", true));
        return json(
                CNI_FILE, Documents.map("name", "cbr0", "cniVersion", "0.3.1", "plugins", List.of(plugin, portmap)));
    }

    private static Resource json(String path, Map<String, Object> data) {
        return TextFile.of(path, Documents.tree(data).toPrettyString() + "\n");
    }
}
