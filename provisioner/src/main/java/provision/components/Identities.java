package provision.components;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import provision.cluster.Node;
import provision.pki.Identity;
import provision.plan.Machine;
import provision.plan.Site;

/** The names in the daemons' certificates. */
public final class Identities {

    public static final List<String> LOOPBACK = List.of("localhost", "127.0.0.1");
    private static final Pattern HOST_NAME = Pattern.compile("[a-z0-9]([a-z0-9.-]*[a-z0-9])?");

    private Identities() {}

    public static List<Issued> of(Site site, Machine host) {
        return Daemons.on(site, host).stream()
                .flatMap(daemon -> daemon.identities(site, host).stream())
                .toList();
    }

    public static List<String> ownNames(Machine host) {
        return Stream.of(host.node().nodeName(), host.ip(), host.accessIp())
                .distinct()
                .toList();
    }

    /** Every name under which this host's apiserver may be called. */
    public static List<String> apiserverNames(Site site, Machine host) {
        List<String> names = new ArrayList<>(List.of(
                "kubernetes",
                "kubernetes.default",
                "kubernetes.default.svc",
                "kubernetes.default.svc." + site.network().dnsDomain(),
                site.network().apiServiceAddress(),
                host.node().nodeName(),
                host.ip(),
                host.accessIp()));
        sshName(host.node()).ifPresent(names::add);
        Optional.ofNullable(site.cluster().loadBalancer()).ifPresent(balancer -> names.add(balancer.address()));
        names.addAll(site.cluster().extraNames());
        return join(names, LOOPBACK).stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .distinct()
                .toList();
    }

    /** The name or address that SSH goes to, if a certificate can carry it. */
    static Optional<String> sshName(Node node) {
        return Optional.of(node.ssh().address().toLowerCase(Locale.ROOT)).filter(HOST_NAME.asMatchPredicate());
    }

    public static Identity client(String name, String... groups) {
        return new Identity(name, List.of(groups), List.of(), false, true);
    }

    public static List<String> join(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).distinct().toList();
    }
}
