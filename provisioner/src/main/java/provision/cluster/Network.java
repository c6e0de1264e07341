package provision.cluster;

/** The cluster's address plan, and what carries traffic between pods. */
public record Network(
        Cidr services, Cidr pods, String dnsAddress, String dnsDomain, Plugin plugin, String flannelBackend) {

    /** The values of {@code kube_network_plugin}. */
    public enum Plugin {
        FLANNEL,
        /** The bridge plugin, with a static route to each other node. */
        ROUTES,
        NONE
    }

    /** The address of the {@code kubernetes} Service. */
    public String apiServiceAddress() {
        return services.nth(1);
    }
}
