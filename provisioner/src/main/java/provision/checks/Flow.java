package provision.checks;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import provision.cluster.Endpoint;
import provision.plan.Listener;
import provision.plan.Machine;
import provision.plan.Site;

/** Traffic that the cluster needs from one host to a port of another. */
record Flow(Machine source, Machine target, Listener port, Listener.Client client) {

    /**
     * The flows to test: those with an end within the limit. Each has the control plane or etcd at one end, or joins
     * neighbours in a ring of the nodes, so their number grows in step with the hosts.
     */
    static List<Flow> of(Site site) {
        List<Flow> flows = new ArrayList<>();
        for (Machine target : site.machines().values()) {
            for (Listener port : site.footprint(target).listeners()) {
                List<Listener.Client> clients =
                        port.access().map(Listener.Access::clients).orElse(List.of());
                for (int rank = 0; rank < clients.size(); rank++) {
                    Listener.Client client = clients.get(rank);
                    List<Listener.Client> earlier = clients.subList(0, rank);
                    sources(site, target, client)
                            .filter(source -> !source.name().equals(target.name())
                                    && earlier.stream().noneMatch(other -> other.includes(source.node())))
                            .filter(source -> site.targets().contains(source.name())
                                    || site.targets().contains(target.name()))
                            .forEach(source -> flows.add(new Flow(source, target, port, client)));
                }
            }
        }
        return flows;
    }

    private static Stream<Machine> sources(Site site, Machine target, Listener.Client client) {
        List<Machine> all = site.machines().values().stream()
                .filter(host -> client.includes(host.node()))
                .toList();
        int at = all.indexOf(target);
        return client.ring() && at >= 0
                ? Stream.of(at + 1, at + all.size() - 1)
                        .map(next -> all.get(next % all.size()))
                        .distinct()
                : all.stream();
    }

    /** Where a stand-in must listen to get what the service would. */
    static String bound(Listener port, Machine host) {
        boolean local =
                host.facts().addresses().stream().anyMatch(own -> own.ip().equals(host.accessIp()));
        return local && !port.at().address().equals(host.ip()) ? host.accessIp() : host.ip();
    }

    static String number(Listener port) {
        return Integer.toString(port.at().port());
    }

    /** Whether a cluster that has run without it can go on doing so. */
    boolean dispensable() {
        return client.dispensable().test(source);
    }

    boolean datagram() {
        return port.protocol().equals("udp");
    }

    String destination() {
        return new Endpoint(target.accessIp(), port.at().port()).toString();
    }

    String describe() {
        return "%s (%s) -> %s (%s) %s"
                .formatted(source.name(), source.ip(), target.name(), target.accessIp(), port.label());
    }
}
