package provision.components;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.artifacts.Binary;
import provision.artifacts.Image;
import provision.cluster.Cluster;
import provision.cluster.Component;
import provision.cluster.Flag;
import provision.cluster.Network;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.host.ServiceSecrets;
import provision.host.ServiceSpec;
import provision.kube.Layout;
import provision.plan.Machine;
import provision.plan.Site;

/** Which daemons a host runs, and with which command lines. */
public final class Daemons {
    public static final String CONTAINERD = "containerd";
    public static final String POD_ROUTES = "pod-routes";

    private Daemons() {}

    /** Those that take flags from the inventory. */
    public static List<Component> on(Site site, Machine host) {
        return on(site.network(), host.node());
    }

    private static List<Component> on(Network network, Node node) {
        return Stream.of(Component.values())
                .filter(component -> switch (component) {
                    case ETCD -> node.is(Role.ETCD);
                    case APISERVER, CONTROLLER_MANAGER, SCHEDULER -> node.is(Role.CONTROL_PLANE);
                    case KUBELET, KUBE_PROXY -> node.runsPods();
                    case FLANNELD -> node.runsPods() && network.plugin() == Network.Plugin.FLANNEL;
                })
                .toList();
    }

    /** Every binary that the host needs, named as in {@code artifacts_dir}. */
    public static List<String> binaries(Site site, Machine host) {
        return binaries(site.network(), host.node());
    }

    public static List<String> binaries(Network network, Node node) {
        List<String> names = new ArrayList<>(
                on(network, node).stream().map(Component::binary).toList());
        if (node.is(Role.ETCD)) {
            names.add("etcdctl");
        }
        if (node.is(Role.CONTROL_PLANE)) {
            names.add("kubectl");
        }
        if (node.runsPods()) {
            names.addAll(List.of(CONTAINERD, "containerd-shim-runc-v2", "ctr", "runc"));
            names.addAll(List.of("cni/bridge", "cni/host-local", "cni/loopback", "cni/portmap"));
            if (network.plugin() == Network.Plugin.FLANNEL) {
                names.add("cni/flannel");
            }
        }
        return names;
    }

    /** The images that the host needs, by the last part of their names. */
    public static List<String> images(Site site, Machine host) {
        return images(site.cluster(), host.node());
    }

    public static List<String> images(Cluster cluster, Node node) {
        if (Haproxy.runsOn(cluster, node)) {
            return List.of("pause", "coredns", "busybox", Haproxy.NAME);
        }
        return node.runsPods() ? List.of("pause", "coredns", "busybox") : List.of();
    }

    /** The name under which containerd will know one of those. */
    public static String imageName(Site site, Machine host, String role) {
        List<String> references = image(site, host, role).references();
        return references.stream()
                .filter(name -> name.contains("/" + role + ":"))
                .findFirst()
                .orElse(references.get(0));
    }

    public static Image image(Site site, Machine host, String role) {
        return site.artifacts().image(role, host.facts().arch()).orElseThrow(() -> missing("the " + role + " image"));
    }

    public static Binary binary(Site site, Machine host, String name) {
        return site.binary(name, host).orElseThrow(() -> missing(name));
    }

    private static Failure missing(String what) {
        return new Failure(
                Finding.error("artifact-missing", what + " is not on this machine")
                        .fix(
                                "put it in artifacts_dir, or where that is not set run `provision fetch`; `provision preflight` lists all that is missing"));
    }

    /** Our flags, with the inventory's in place of those of the same name. */
    public static List<Flag> flags(Site site, Machine host, Component component) {
        Flags ours =
                switch (component) {
                    case ETCD -> Etcd.flags(site, host);
                    case APISERVER -> ControlPlane.apiserver(site, host);
                    case CONTROLLER_MANAGER -> ControlPlane.controllerManager(site);
                    case SCHEDULER -> ControlPlane.scheduler();
                    case KUBELET -> Kubelet.flags(host);
                    case KUBE_PROXY -> PodNetwork.kubeProxy(site, host);
                    case FLANNELD -> PodNetwork.flanneld(site, host);
                };
        return ours.with(host.node().extraFlags(component));
    }

    /** The value that a daemon ends up with for one flag. */
    public static Optional<String> flag(Site site, Machine host, Component component, String name) {
        return flags(site, host, component).stream()
                .filter(flag -> flag.name().equals(name))
                .reduce((first, second) -> second)
                .map(Flag::value);
    }

    public static ServiceSpec spec(Site site, Machine host, Component component) {
        List<Flag> flags = flags(site, host, component);
        ServiceSecrets secrets = secrets(component, flags);
        List<String> command = Stream.concat(
                        Stream.of(host.binary(component.binary())),
                        flags.stream()
                                .filter(flag -> !secrets.environment().containsKey(Etcd.variable(flag)))
                                .map(Flag::argument))
                .toList();
        List<String> after =
                switch (component) {
                    case ETCD -> List.of();
                    case APISERVER -> List.of(Component.ETCD.binary());
                    case KUBELET -> List.of(CONTAINERD);
                    default -> List.of(Component.APISERVER.binary());
                };
        Map<String, String> environment = component == Component.FLANNELD
                ? Map.of("NODE_NAME", host.node().nodeName())
                : Map.of();
        ServiceSpec spec = new ServiceSpec(
                        component.binary(),
                        component.binary() + " of the Kubernetes cluster",
                        command,
                        environment,
                        after,
                        false)
                .keeping(secrets);
        return component == Component.APISERVER ? spec.replacedAfter(ControlPlane.apiserverLifespan(host)) : spec;
    }

    /** etcd takes any flag from its environment. The others take theirs only on the command line. */
    private static ServiceSecrets secrets(Component component, List<Flag> flags) {
        List<Flag> secret = flags.stream().filter(Flag::secret).toList();
        return component == Component.ETCD
                ? new ServiceSecrets(
                        secret.stream()
                                .collect(Collectors.toMap(
                                        Etcd::variable, flag -> Objects.toString(flag.value()), (first, last) -> last)),
                        List.of())
                : new ServiceSecrets(
                        Map.of(), secret.stream().map(Flag::argument).toList());
    }

    /**
     * The files that a daemon reads at start-up: those among its flags, and the certificates behind its kubeconfig.
     * A file that the user names, such as an audit policy, is not ours to watch.
     */
    public static List<String> inputs(Site site, Machine host, Component component) {
        Set<String> inputs = new LinkedHashSet<>();
        flags(site, host, component).stream()
                .filter(flag -> flag.origin() == null)
                .map(flag -> Objects.requireNonNullElse(flag.value(), ""))
                .filter(value -> value.startsWith(Layout.CONFIG + "/")
                        && !value.equals(host.node().etcdDataDir())
                        && !value.equals(Kubelet.DROP_INS))
                .forEach(inputs::add);
        if (inputs.contains(Layout.kubeconfig(component.binary()))) {
            inputs.addAll(List.of(
                    Layout.certificate(Layout.CA),
                    Layout.certificate(component.binary()),
                    Layout.key(component.binary())));
        }
        return List.copyOf(inputs);
    }
}
