package provision.cluster;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;

/** Reads the address plan, and judges whether it can work. */
final class NetworkReader {

    private static final int DNS_OFFSET = 10;
    /** The apiserver's allocator takes at most 20 bits of Service addresses. */
    private static final int WIDEST_SERVICES = 12;
    /** The controller manager cuts a range into at most 2^16 node ranges. */
    private static final int MOST_NODE_BITS = 16;

    private NetworkReader() {}

    static Network read(SharedSettings shared, Collection<Finding> unsupported) {
        Cidr services = shared.get("kube_service_addresses", Setting::range).orElse(new Cidr("10.96.0.0", 16));
        Optional<String> given = shared.get("dns_domain", NetworkReader::domain);
        String domain = given.or(() -> shared.get(
                                "cluster_name", name -> name.text().strip().toLowerCase(Locale.ROOT))
                        .filter(KubernetesNames.SUBDOMAIN.asMatchPredicate()))
                .orElse("cluster.local");
        if (given.isEmpty()) {
            shared.standsFor("cluster_name", "dns_domain");
        }
        Network.Plugin plugin = shared.get("kube_network_plugin", setting -> plugin(setting, unsupported))
                .orElse(Network.Plugin.FLANNEL);
        return new Network(
                services,
                shared.get("kube_pods_subnet", Setting::range).orElse(new Cidr("10.244.0.0", 16)),
                shared.get("cluster_dns", Setting::ipv4)
                        .orElseGet(() -> services.nth(size(services) > DNS_OFFSET ? DNS_OFFSET : 0)),
                domain,
                plugin,
                shared.get("flannel_backend_type", NetworkReader::backend).orElse("vxlan"),
                shared.get(
                                "kube_network_node_prefix",
                                prefix -> Integer.parseInt(
                                        prefix.matching(Pattern.compile("1[6-9]|2[0-8]"), "a number from 16 to 28")))
                        .orElse(Network.USUAL_NODE_PREFIX),
                shared.get("kube_apiserver_port", Setting::port).orElse(Network.USUAL_API_PORT),
                DnsReader.read(shared, domain),
                kubeProxy(shared, plugin));
    }

    /** Something else must then serve Services: Cilium, or a network of the user's own. */
    private static boolean kubeProxy(SharedSettings shared, Network.Plugin plugin) {
        // Before 1.14, Cilium's switch had words for values.
        boolean replaced = plugin == Network.Plugin.CILIUM
                && shared.get(
                                "cilium_kube_proxy_replacement",
                                setting ->
                                        List.of("strict", "partial", "disabled").contains(setting.text())
                                                ? setting.text().equals("strict")
                                                : setting.bool())
                        .orElse(false);
        if (replaced) {
            shared.standsFor("cilium_kube_proxy_replacement", "kube_proxy_remove");
            return false;
        }
        return !shared.get("kube_proxy_remove", setting -> {
                    if (setting.bool() && plugin != Network.Plugin.NONE) {
                        throw new Failure(
                                setting.unsupported(
                                        "a cluster in which nothing serves Services",
                                        "remove it; or use cilium with cilium_kube_proxy_replacement, or a network of your own"));
                    }
                    return setting.bool();
                })
                .orElse(false);
    }

    static List<Finding> judge(Network network, long nodes, Map<String, Origin> origins) {
        List<Finding> findings = new ArrayList<>();
        Cidr services = network.services();
        Cidr pods = network.pods();
        Origin servicesOrigin = origins.get("kube_service_addresses");
        Origin podsOrigin = origins.get("kube_pods_subnet");
        if (services.overlaps(pods)) {
            findings.add(Finding.error("range-overlap", "the pod range and the Service range overlap")
                    .seen("kube_pods_subnet is " + pods + ", kube_service_addresses is " + services)
                    .from(podsOrigin == null ? servicesOrigin : podsOrigin)
                    .fix("give them separate ranges, such as 10.244.0.0/16 and 10.96.0.0/16"));
        }
        int widest = network.nodePrefix() - MOST_NODE_BITS;
        long room = size(pods) >> (32 - network.nodePrefix());
        if (room < nodes) {
            int needed = network.nodePrefix() - (Long.SIZE - Long.numberOfLeadingZeros(nodes - 1));
            findings.add(Finding.error("range-size", "the pod range is too small for the nodes")
                    .seen(pods + " has room for " + room + " at a /" + network.nodePrefix()
                            + " each, and the cluster has " + nodes)
                    .from(podsOrigin)
                    .fix("set kube_pods_subnet to a /" + needed + " or a wider range"));
        } else if (pods.prefix() < widest) {
            findings.add(Finding.error("range-size", "the pod range is too large for the controller manager")
                    .seen(pods + " is wider than a /" + widest)
                    .from(podsOrigin)
                    .fix("set kube_pods_subnet to a narrower range, such as a /16"));
        }
        if (services.prefix() < WIDEST_SERVICES) {
            findings.add(Finding.error("range-size", "the Service range is too large for the apiserver")
                    .seen(services + " is wider than a /" + WIDEST_SERVICES)
                    .from(servicesOrigin)
                    .fix("set kube_service_addresses to a narrower range, such as a /16"));
        }
        if (size(services) <= DNS_OFFSET) {
            findings.add(Finding.error("range-size", "the Service range is too small")
                    .seen(services + " is narrower than a /28")
                    .from(servicesOrigin)
                    .fix("set kube_service_addresses to a wider range, such as a /16"));
        } else {
            judgeDns(network).ifPresent(finding -> findings.add(finding.from(origins.get("cluster_dns"))));
        }
        return findings;
    }

    private static Optional<Finding> judgeDns(Network network) {
        Cidr services = network.services();
        String dns = network.dnsAddress();
        String fix = "remove cluster_dns, or set it to an address such as " + services.nth(DNS_OFFSET);
        if (!services.contains(dns)) {
            return Optional.of(Finding.error("dns-address", "the DNS address is outside the Service range")
                    .seen(dns + " is not in " + services)
                    .fix(fix));
        }
        String last = services.nth((int) Math.min(Integer.MAX_VALUE, size(services) - 1));
        if (List.of(services.nth(0), network.apiServiceAddress(), last).contains(dns)) {
            return Optional.of(Finding.error("dns-address", "the DNS address is reserved")
                    .seen(dns + " is an end of " + services + ", or the address of the kubernetes Service")
                    .fix(fix));
        }
        return Optional.empty();
    }

    private static long size(Cidr range) {
        return 1L << (32 - range.prefix());
    }

    private static String domain(Setting setting) {
        return setting.with(setting.text().toLowerCase(Locale.ROOT).replaceFirst("\\.$", ""))
                .matching(KubernetesNames.SUBDOMAIN, "a domain such as cluster.local");
    }

    /** Another plugin is an error, but leaves the rest of the cluster clear enough for the hosts to be checked. */
    private static Network.Plugin plugin(Setting setting, Collection<Finding> unsupported) {
        return switch (setting.text().strip().toLowerCase(Locale.ROOT)) {
            case "flannel" -> Network.Plugin.FLANNEL;
            case "routes" -> Network.Plugin.ROUTES;
            case "cilium" -> Network.Plugin.CILIUM;
            case "calico" -> Network.Plugin.CALICO;
            // Kubespray's "cni" also leaves the network to the user.
            case "none", "cni" -> Network.Plugin.NONE;
            default -> {
                unsupported.add(
                        setting.unsupported(
                                "another network plugin",
                                "set it to flannel, routes, cilium or calico; or to none, and list your plugin under manifests or charts"));
                yield Network.Plugin.NONE;
            }
        };
    }

    private static String backend(Setting setting) {
        String backend = setting.text().strip().toLowerCase(Locale.ROOT);
        if (!backend.equals("vxlan") && !backend.equals("host-gw")) {
            throw new Failure(setting.unsupported("another flannel backend", "set it to vxlan or host-gw"));
        }
        return backend;
    }
}
