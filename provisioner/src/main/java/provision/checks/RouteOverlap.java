package provision.checks;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.cluster.Cidr;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/** The pod and Service ranges must not take addresses that a host already reaches elsewhere. */
final class RouteOverlap implements Check {
    /** Links that Kubernetes networks make. Stale ones are a leftover, and reported as that. */
    private static final Pattern CLUSTER_LINK =
            Pattern.compile("(cni0|flannel|kube-|cali|cilium|tunl|vxlan\\.calico|weave|nodelocal).*");

    @Override
    public List<Finding> judge(Site site, Machine host, Observations seen) {
        if (!host.node().runsPods()) {
            return List.of();
        }
        return Stream.of(
                        overlap(
                                site,
                                host,
                                "pod",
                                "kube_pods_subnet",
                                site.network().pods()),
                        overlap(
                                site,
                                host,
                                "Service",
                                "kube_service_addresses",
                                site.network().services()))
                .flatMap(Optional::stream)
                .toList();
    }

    private static Optional<Finding> overlap(Site site, Machine host, String kind, String variable, Cidr range) {
        boolean inUse = host.record()
                .map(record -> range.toString().equals(record.settings().get(variable)))
                .orElse(false);
        List<IpRoute> routes = IpRoute.of(host.facts()).stream()
                .filter(route -> route.range().overlaps(range)
                        && !CLUSTER_LINK.matcher(route.after("dev")).matches())
                // Once the cluster runs, routes to parts of its ranges are its own, whichever plugin made them.
                .filter(route -> !(inUse && route.range().prefix() >= range.prefix()))
                .toList();
        List<String> addresses = host.facts().addresses().stream()
                .filter(own -> !inUse
                        && range.contains(own.ip())
                        && !CLUSTER_LINK.matcher(own.link()).matches())
                .map(own -> "the address " + own.ip() + " on " + own.link())
                .toList();
        if (routes.isEmpty() && addresses.isEmpty()) {
            return Optional.empty();
        }
        boolean certain = !addresses.isEmpty() || routes.stream().anyMatch(route -> collides(route, range));
        String found = Stream.concat(
                        routes.stream().map(route -> "the route " + route.line().replaceAll(" src \\S+", "")),
                        addresses.stream())
                .limit(5)
                .collect(Collectors.joining(", "));
        String move = "set " + variable + " to a private range that `ip route` shows on no host";
        Finding finding = certain && !inUse
                ? Finding.error("route-overlap", "the " + kind + " range overlaps a network that the host already uses")
                        .fix(move + ", or remove the route if it is stale")
                : Finding.warning(
                                "route-overlap",
                                "the " + kind + " range hides part of a network that the host has a route to")
                        .fix("nothing, if no machine that the cluster needs has an address in " + range + "; otherwise "
                                + (inUse ? "move that machine, since a running cluster keeps its ranges" : move));
        return Optional.of(finding.seen(variable + " is " + range + "; the host has " + found)
                .from(site.cluster().origin(variable)));
    }

    /**
     * A wider route, such as a cloud's 10.0.0.0/8, may well have room for the range. One for exactly the range and
     * without a router is how people steer Service traffic to an interface.
     */
    private static boolean collides(IpRoute route, Cidr range) {
        return route.after("proto").equals("kernel")
                || route.range().prefix() > range.prefix()
                || (route.range().prefix() == range.prefix() && !route.direct());
    }
}
