package provision.checks;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import provision.cluster.Role;
import provision.components.Kernel;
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
        private final String consequence;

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
                        ring(Kernel.usesVxlan(site.network()) ? nodes : List.of(), Port.VXLAN),
                        between(etcd, etcd, Port.ETCD_CLIENT).filter(Flow::occasional),
                        ring(nodes, Port.KUBELET).filter(Flow::occasional))
                .flatMap(flows -> flows)
                .filter(flow -> !flow.source.name().equals(flow.target.name()))
                .filter(flow -> site.targets().contains(flow.source.name())
                        || site.targets().contains(flow.target.name()))
                .toList();
    }

    private static Stream<Flow> between(List<Machine> sources, List<Machine> targets, Port port) {
        return targets.stream().flatMap(target -> sources.stream().map(source -> new Flow(source, target, port)));
    }

    private static Stream<Flow> ring(List<Machine> nodes, Port port) {
        int size = nodes.size();
        return IntStream.range(0, size)
                .boxed()
                .flatMap(at -> Stream.of((at + 1) % size, (at + size - 1) % size)
                        .distinct()
                        .map(neighbour -> new Flow(nodes.get(neighbour), nodes.get(at), port)));
    }

    /** Whether it is not the apiserver's, but that of a joining etcd member or of a pod that reads the kubelets. */
    private boolean occasional() {
        return (port == Port.ETCD_CLIENT || port == Port.KUBELET) && !source.is(Role.CONTROL_PLANE);
    }

    /** Whether a cluster that has run without it can go on doing so. */
    boolean dispensable(Site site) {
        if (!occasional()) {
            return false;
        }
        return port == Port.KUBELET
                ? site.with(Role.CONTROL_PLANE).stream().anyMatch(host -> serves(host, Port.APISERVER))
                : serves(source, port);
    }

    private static boolean serves(Machine host, Port port) {
        return host.facts().served().contains(port.service);
    }

    String consequence() {
        if (!occasional()) {
            return port.consequence;
        }
        return port == Port.KUBELET ? "metrics-server cannot reach every kubelet" : "etcd members cannot join";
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
