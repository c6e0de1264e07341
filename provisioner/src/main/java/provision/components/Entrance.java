package provision.components;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import provision.cluster.Endpoint;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.plan.Machine;
import provision.plan.Site;
import provision.ssh.Route;
import provision.ssh.ShellWords;

/**
 * One way from the operator's machine to the API, which becomes a context of the admin kubeconfig.
 *
 * @param certified whether the apiserver's certificate has the address among its names
 * @param command what must be running for it to work, or ""
 */
public record Entrance(String name, String address, int port, boolean certified, boolean works, String command) {
    public static final String LOAD_BALANCER = "load-balancer";
    public static final String TUNNEL = "ssh-tunnel";

    /** The cluster's name, the load balancer, each control-plane host and, if some host lies out of the operator's reach, a tunnel.
     *
     * @param ready the inventory names of the hosts whose apiservers are ready
     * @param balancerWorks whether the load balancer, if there is one, leads to an apiserver
     * @param reachable whether the operator's machine gets there by itself; asked only behind a bastion
     */
    public static List<Entrance> of(
            Site site, Set<String> ready, boolean balancerWorks, Predicate<Endpoint> reachable) {
        List<Node> controlPlane = site.cluster().with(Role.CONTROL_PLANE);
        List<Node> behind =
                controlPlane.stream().filter(node -> !route(node).direct()).toList();
        // One stands for all, since each that is out of reach costs a wait.
        boolean near = behind.stream()
                .filter(node -> ready.contains(node.name()))
                .limit(1)
                .anyMatch(node -> reachable.test(
                        new Endpoint(site.address(node), site.network().apiPort())));
        List<Entrance> all = new ArrayList<>();
        Endpoint balancer = site.cluster().front();
        if (balancer != null) {
            boolean works = balancerWorks && (behind.isEmpty() || reachable.test(balancer));
            all.add(new Entrance(LOAD_BALANCER, balancer.address(), balancer.port(), true, works, ""));
        }
        for (Node node : controlPlane) {
            String address = address(site, node);
            boolean certified = address.equals(site.address(node))
                    || Identities.sshName(node).filter(address::equals).isPresent();
            boolean works = ready.contains(node.name()) && (route(node).direct() || near);
            all.add(new Entrance(node.nodeName(), address, site.network().apiPort(), certified, works, ""));
        }
        behind.stream()
                .filter(node -> site.machines().containsKey(node.name()))
                .min(Comparator.comparing(node -> !ready.contains(node.name())))
                .ifPresent(node -> all.add(tunnel(site, node, ready.contains(node.name()))));
        // It leads where the best of the others does, unless that takes a tunnel.
        String name = site.cluster().name();
        all.stream()
                .min(Comparator.comparing(each -> !each.works()))
                .filter(best -> !name.isEmpty()
                        && best.command().isEmpty()
                        && all.stream().noneMatch(each -> each.name().equals(name)))
                .ifPresent(best -> all.add(
                        0, new Entrance(name, best.address(), best.port(), best.certified(), best.works(), "")));
        return all;
    }

    /** The way that SSH took, unless that goes through a bastion or ends at a forwarded port. */
    private static String address(Site site, Node node) {
        String dialled = route(node).address().toLowerCase(Locale.ROOT);
        boolean forwarded = dialled.matches("localhost|127\\.[\\d.]+|::1")
                || site.cluster().nodes().stream()
                        .anyMatch(other -> !other.name().equals(node.name())
                                && route(other).address().equalsIgnoreCase(dialled));
        if (forwarded || !route(node).direct()) {
            return site.address(node);
        }
        return dialled.contains(":") ? "[" + dialled + "]" : dialled;
    }

    /** It ends on the host itself, since a bastion may let nothing but SSH through. Each cluster has its own port. */
    private static Entrance tunnel(Site site, Node node, boolean works) {
        Machine host = Objects.requireNonNull(site.machines().get(node.name()));
        int port = 16000 + Math.floorMod(site.clusterId().hashCode(), 1000);
        String command = "ssh -N -o ExitOnForwardFailure=yes -L 127.0.0.1:" + port + ":" + host.ip() + ":"
                + site.network().apiPort() + " " + ShellWords.join(route(node).login());
        return new Entrance(TUNNEL, "127.0.0.1", port, true, works, command);
    }

    private static Route route(Node node) {
        return Optional.ofNullable(node.ssh().route())
                .orElseGet(() -> new Route(
                        node.ssh().address(),
                        node.ssh().jumps().isEmpty(),
                        List.of(node.ssh().address())));
    }
}
