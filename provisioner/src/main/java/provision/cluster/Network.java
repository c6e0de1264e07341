package provision.cluster;

import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** The cluster's address plan, and what carries traffic between pods. */
public record Network(
        Cidr services,
        Cidr pods,
        String dnsAddress,
        String dnsDomain,
        Plugin plugin,
        String flannelBackend,
        int nodePrefix,
        int apiPort,
        Dns dns,
        boolean kubeProxy) {
    public static final int USUAL_NODE_PREFIX = 24;
    public static final int USUAL_API_PORT = 6443;

    /** The values of {@code kube_network_plugin}. */
    public enum Plugin {
        FLANNEL,
        /** The bridge plugin, with a static route to each other node. */
        ROUTES,
        CILIUM,
        CALICO,
        NONE;

        /** As the inventory spells it. */
        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }

        public boolean lacksPolicy() {
            return this == FLANNEL || this == ROUTES;
        }

        public boolean isAddOn() {
            return this == CILIUM || this == CALICO;
        }
    }

    /** What a running cluster cannot change, by variable. A host's record leaves out the last three at their defaults. */
    public Map<String, String> fixed() {
        Map<String, String> fixed = new TreeMap<>(Map.of(
                "kube_service_addresses",
                services.toString(),
                "kube_pods_subnet",
                pods.toString(),
                "cluster_dns",
                dnsAddress,
                "dns_domain",
                dnsDomain));
        if (nodePrefix != USUAL_NODE_PREFIX) {
            fixed.put("kube_network_node_prefix", Integer.toString(nodePrefix));
        }
        if (apiPort != USUAL_API_PORT) {
            fixed.put("kube_apiserver_port", Integer.toString(apiPort));
        }
        if (!kubeProxy) {
            fixed.put("kube_proxy_remove", "true");
        }
        return fixed;
    }

    /** With other values for the first four of {@link #fixed}. */
    public Network with(Map<String, String> values) {
        return new Network(
                Cidr.parse(values.getOrDefault("kube_service_addresses", "")).orElse(services),
                Cidr.parse(values.getOrDefault("kube_pods_subnet", "")).orElse(pods),
                values.getOrDefault("cluster_dns", dnsAddress),
                values.getOrDefault("dns_domain", dnsDomain),
                plugin,
                flannelBackend,
                nodePrefix,
                apiPort,
                dns,
                kubeProxy);
    }

    /** The address of the {@code kubernetes} Service. */
    public String apiServiceAddress() {
        return services.nth(1);
    }
}
