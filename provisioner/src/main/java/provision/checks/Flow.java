package provision.checks;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import provision.cluster.Network;
import provision.cluster.Role;
import provision.components.Ports;
import provision.plan.Machine;
import provision.plan.Site;

/** Traffic that the cluster needs from one host to a port of another. */
record Flow(Machine source, Machine target, Flow.Port port) {

    /** The ports that hosts use on each other. */
    enum Port {
        ETCD_CLIENT("tcp", Ports.ETCD_CLIENT, "etcd", "the apiserver cannot reach etcd"),
        ETCD_PEER("tcp", Ports.ETCD_PEER, "etcd", "etcd's members cannot reach each other"),
        APISERVER("tcp", Ports.APISERVER, "kube-apiserver", "nodes and pods cannot reach the apiserver"),
        KUBELET("tcp", Ports.KUBELET, "kubelet", "kubectl logs and exec fail"),
        VXLAN("udp", Ports.VXLAN, "flanneld", "pods cannot reach pods on other nodes");

        final String protocol;
        final String number;
        final String service;
        final String consequence;

        Port(String protocol, int number, String service, String consequence) {
            this.protocol = protocol;
            this.number = Integer.toString(number);
            this.service = service;
            this.consequence = consequence;
        }

        String label() {
            return protocol.toUpperCase(Locale.ROOT) + " " + number;
        }

        /** Where a stand-in must listen to get what the service would: etcd binds one address, the others all. */
        String bound(Machine host) {
            boolean local =
                    host.facts().addresses().stream().anyMatch(own -> own.ip().equals(host.accessIp()));
            return local && !service.equals("etcd") ? host.accessIp() : host.ip();
        }
    }

    /**
     * The flows to test: those with an end within the limit. Each has the control plane or etcd at one end, or joins
     * neighbours in a ring of the nodes, so their number grows in step with the hosts.
     */
    static List<Flow> of(Site site) {
        List<Machine> etcd = site.with(Role.ETCD);
        List<Machine> controlPlane = site.with(Role.CONTROL_PLANE);
        List<Machine> nodes = site.machines().values().stream()
                .filter(host -> host.node().runsPods())
                .toList();
        return Stream.of(
                        between(controlPlane, etcd, Port.ETCD_CLIENT),
                        between(etcd, etcd, Port.ETCD_PEER),
                        between(nodes, controlPlane, Port.APISERVER),
                        between(controlPlane, nodes, Port.KUBELET),
                        ring(
                                site.network().plugin() == Network.Plugin.FLANNEL
                                                && site.network()
                                                        .flannelBackend()
                                                        .equals("vxlan")
                                        ? nodes
                                        : List.of()))
                .flatMap(flows -> flows)
                .filter(flow -> !flow.source.name().equals(flow.target.name()))
                .filter(flow -> site.targets().contains(flow.source.name())
                        || site.targets().contains(flow.target.name()))
                .toList();
    }

    private static Stream<Flow> between(List<Machine> sources, List<Machine> targets, Port port) {
        return targets.stream().flatMap(target -> sources.stream().map(source -> new Flow(source, target, port)));
    }

    private static Stream<Flow> ring(List<Machine> nodes) {
        int size = nodes.size();
        return IntStream.range(0, size)
                .boxed()
                .flatMap(at -> Stream.of((at + 1) % size, (at + size - 1) % size)
                        .distinct()
                        .map(neighbour -> new Flow(nodes.get(neighbour), nodes.get(at), Port.VXLAN)));
    }

    boolean datagram() {
        return port == Port.VXLAN;
    }

    String destination() {
        return target.accessIp() + ":" + port.number;
    }

    String describe() {
        return "%s (%s) -> %s (%s) %s"
                .formatted(source.name(), source.ip(), target.name(), target.accessIp(), port.label());
    }
}
