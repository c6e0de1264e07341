package provision.components;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import provision.cluster.Component;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.pki.Authority;
import provision.pki.Identity;
import provision.plan.Machine;
import provision.plan.Site;
import provision.plan.Trust;

/** Who each daemon is, and which authority says so. */
public final class Identities {
    public static final String KUBELET_CLIENT = "kube-apiserver-kubelet-client";
    public static final String FLANNEL = "flannel";

    /** The operator's group. Unlike system:masters it has its rights from a binding, which can be taken away. */
    public static final String ADMINS = "provision:cluster-admins";

    private static final List<String> LOOPBACK = List.of("localhost", "127.0.0.1");
    private static final Pattern HOST_NAME = Pattern.compile("[a-z0-9]([a-z0-9.-]*[a-z0-9])?");

    private Identities() {}

    /** A certificate with its key, named as in {@link Layout}; with a kubeconfig if it is a client of the API. */
    public record Issued(String name, Authority authority, Identity identity, boolean kubeconfig) {}

    public static List<Issued> of(Site site, Machine host) {
        Trust trust = site.trust();
        String nodeName = host.node().nodeName();
        List<String> own =
                Stream.of(nodeName, host.ip(), host.accessIp()).distinct().toList();
        List<Issued> all = new ArrayList<>();
        if (host.is(Role.ETCD)) {
            // etcd's gateway calls its own server with the serving certificate, so that one is a client too.
            Identity member = new Identity(nodeName, List.of(), join(own, LOOPBACK), true, true);
            all.add(new Issued("etcd/server", trust.etcd(), member, false));
            all.add(new Issued("etcd/peer", trust.etcd(), member, false));
            all.add(new Issued("etcd/client", trust.etcd(), client("etcdctl"), false));
        }
        if (host.is(Role.CONTROL_PLANE)) {
            all.add(new Issued(
                    "apiserver",
                    trust.cluster(),
                    new Identity("kube-apiserver", List.of(), apiserverNames(site, host), true, false),
                    false));
            all.add(new Issued("apiserver-etcd-client", trust.etcd(), client("kube-apiserver-etcd-client"), false));
            all.add(new Issued("apiserver-kubelet-client", trust.cluster(), client(KUBELET_CLIENT), false));
            all.add(new Issued("front-proxy-client", trust.frontProxy(), client("front-proxy-client"), false));
            all.add(new Issued("admin", trust.cluster(), client("provision:" + nodeName, "system:masters"), true));
            for (Component component : List.of(Component.CONTROLLER_MANAGER, Component.SCHEDULER)) {
                Identity identity = new Identity("system:" + component.binary(), List.of(), LOOPBACK, true, true);
                all.add(new Issued(component.binary(), trust.cluster(), identity, true));
            }
        }
        if (host.node().runsPods()) {
            all.add(new Issued(
                    "kubelet",
                    trust.cluster(),
                    new Identity("system:node:" + nodeName, List.of("system:nodes"), own, true, true),
                    true));
            all.add(new Issued("kube-proxy", trust.cluster(), client("system:kube-proxy"), true));
        }
        if (Daemons.on(site, host).contains(Component.FLANNELD)) {
            all.add(new Issued("flanneld", trust.cluster(), client(FLANNEL), true));
        }
        return all;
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

    static Identity client(String name, String... groups) {
        return new Identity(name, List.of(groups), List.of(), false, true);
    }

    private static List<String> join(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).distinct().toList();
    }
}
