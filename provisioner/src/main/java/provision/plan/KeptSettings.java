package provision.plan;

import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import provision.cluster.AddOnSettings;
import provision.cluster.Cluster;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.host.HostRecord;

/**
 * A fixed setting may follow from a variable of another installer, which does not mean "change this". A cluster that has
 * been running with another value keeps it.
 */
public final class KeptSettings {
    private KeptSettings() {}

    public static Cluster of(Cluster cluster, Collection<Machine> hosts, Consumer<Finding> findings) {
        Map<String, String> held = hosts.stream()
                .filter(host -> !host.facts().served().isEmpty())
                .flatMap(host -> host.record().stream())
                .findFirst()
                .map(HostRecord::settings)
                .orElse(Map.of());
        Map<String, String> kept = new TreeMap<>();
        cluster.network().fixed().forEach((name, wanted) -> {
            Origin origin = cluster.origin(name);
            String value = held.getOrDefault(name, wanted);
            boolean follows = origin == null
                    ? name.equals("cluster_dns") && derived(cluster, "kube_service_addresses")
                    : derived(cluster, name);
            if (follows && !value.equals(wanted) && !name.equals("kube_proxy_remove")) {
                kept.put(name, value);
                findings.accept(Finding.warning("cluster-setting", "the running cluster keeps its " + name)
                        .seen("it was set up with " + value + "; a new cluster would get " + wanted)
                        .from(origin)
                        .fix("set " + name + " to " + value + ", to say so"));
            }
        });
        // Policies may have lain dormant in a cluster that has run without an enforcer.
        boolean keeps = !held.isEmpty() && cluster.addOns().enforcement().isEmpty();
        return (keeps
                        ? cluster.enforcing(hosts.stream()
                                .flatMap(host -> host.record().stream())
                                .anyMatch(record -> record.settings().containsKey(AddOnSettings.ENFORCEMENT)))
                        : cluster)
                .withNetwork(cluster.network().with(kept));
    }

    private static boolean derived(Cluster cluster, String name) {
        Origin origin = cluster.origin(name);
        return origin != null && !origin.variable().equals(name);
    }
}
