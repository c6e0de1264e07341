package provision.plan;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** What carries traffic between pods. */
public interface PodNetwork {
    /** The variables that chose it. Hosts record them, and they cannot change while the cluster runs. */
    Map<String, String> settings();

    List<Installable> parts();

    /** What the network stage does on a node, short of waiting for it to turn Ready. */
    Work onNode(Site site, Machine host);

    /** False for one that runs as pods: nodes are not Ready after the network stage, and its links and files are its own. */
    default boolean makesNodesReady() {
        return true;
    }

    /** Whether a node's routes change only when the network stage runs there. */
    default boolean routesByHand() {
        return false;
    }

    /** Empty where the pods' packets travel as they are. */
    default Optional<Overlay> overlay() {
        return Optional.empty();
    }

    /** Empty where the nodes may have routers between them. */
    default Optional<OneSubnet> oneSubnet() {
        return Optional.empty();
    }

    /** What a node must have before any link is made. */
    default List<Resource> preparations(Machine host) {
        return List.of();
    }

    /** The link by which other nodes' pods come in, and the UDP port that carries it. */
    record Overlay(String link, int port) {}

    /**
     * Why the nodes must share a subnet.
     *
     * @param gateway the address by which the others route to a node
     */
    record OneSubnet(String title, String variable, Function<Machine, String> gateway) {}
}
