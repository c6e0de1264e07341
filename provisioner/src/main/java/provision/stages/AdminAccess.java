package provision.stages;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.cluster.Cluster;
import provision.cluster.Endpoint;
import provision.cluster.Role;
import provision.components.AdminKubeconfig;
import provision.components.Entrance;
import provision.components.Grant;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Handshake;
import provision.plan.Expectation;
import provision.plan.Site;
import provision.plan.Step;
import provision.plan.Work;

/** Keeps the admin kubeconfig in the state folder working. Any task may run it: a control-plane host is asked. */
public final class AdminAccess {
    private final Site site;
    private final Map<String, Probe<String>> apiservers = new LinkedHashMap<>();
    /** The names that our contexts may have had. */
    private final List<String> hosts = new ArrayList<>();

    private AdminAccess(Site site) {
        this.site = site;
        site.cluster().nodes().forEach(node -> hosts.add(node.nodeName()));
        site.cluster()
                .with(Role.CONTROL_PLANE)
                .forEach(node -> apiservers.put(
                        node.name(), readyz(site.address(node), site.network().apiPort())));
    }

    /** The load balancer is taken to work: it may need a while to notice an apiserver that has just started. */
    public static Work save(Site site) {
        return save(new AdminAccess(site));
    }

    private static Work save(AdminAccess access) {
        return Work.NONE.then("save the admin kubeconfig", access.probes(), seen -> access.write(seen, true, false));
    }

    /** Likewise, with a new certificate however long the old one has left. */
    public static Work renew(Site site) {
        AdminAccess access = new AdminAccess(site);
        return Work.NONE.then("renew the admin kubeconfig", access.probes(), seen -> access.write(seen, true, true));
    }

    /** Likewise, without the context of the host that has this inventory name. */
    public static Work saveWithout(Site site, String host) {
        Cluster rest = site.cluster()
                .withNodes(site.cluster().nodes().stream()
                        .filter(node -> !node.name().equals(host))
                        .toList());
        AdminAccess access = new AdminAccess(site.withCluster(rest));
        access.hosts.add(host);
        site.cluster().nodes().forEach(node -> access.hosts.add(node.nodeName()));
        return save(access);
    }

    /** For a cluster at rest: it tries the load balancer too, and warns of what does not answer. */
    static Work fetch(Site site) {
        AdminAccess access = new AdminAccess(site);
        Endpoint balancer = site.cluster().front();
        List<Probe<?>> probes = new ArrayList<>(access.probes());
        if (balancer != null) {
            probes.add(readyz(balancer.address(), balancer.port()));
        }
        return Work.NONE.then("save the admin kubeconfig", probes, access::writeAndWarn);
    }

    private Work writeAndWarn(Observations seen) {
        Endpoint balancer = site.cluster().front();
        // Some load balancers refuse their own back ends, so this machine has a say too.
        boolean balancerWorks = balancer == null
                || !seen.get(readyz(balancer.address(), balancer.port())).isUnknown()
                || reachable(balancer);
        List<Finding> warnings = new ArrayList<>();
        if (ready(seen).isEmpty()) {
            warnings.add(Finding.warning("kubeconfig-no-server", "no apiserver is ready")
                    .seen(apiservers.entrySet().stream()
                            .map(each -> each.getKey() + ": "
                                    + seen.get(each.getValue()).reason())
                            .collect(Collectors.joining("\n")))
                    .fix("bring the control plane back; `status` says what is wrong with it")
                    .then("provision status"));
        } else if (balancer != null && !balancerWorks) {
            warnings.add(Finding.warning(
                            "load-balancer", "the load balancer leads to no apiserver, so it is passed over")
                    .seen(seen.get(readyz(balancer.address(), balancer.port())).reason())
                    .from(site.cluster().origin("loadbalancer_apiserver"))
                    .fix("fix it, then run `kubectl config use-context "
                            + AdminKubeconfig.name(Entrance.LOAD_BALANCER, site.clusterId()) + "`"));
        }
        return write(seen, balancerWorks, false).expect(Expectation.finding("the API", warnings));
    }

    private List<Probe<?>> probes() {
        return Stream.<Probe<?>>concat(apiservers.values().stream(), Stream.of(Grant.CLUSTER_WIDE))
                .toList();
    }

    /** Work that needs the ways from this machine to the API. */
    public static Work withEntrances(Site site, Function<List<Entrance>, Work> next) {
        AdminAccess access = new AdminAccess(site);
        return Work.NONE.then(
                "find the ways to the API",
                List.copyOf(access.apiservers.values()),
                seen -> next.apply(Entrance.of(site, access.ready(seen), true, access::reachable)));
    }

    private Work write(Observations seen, boolean balancerWorks, boolean renew) {
        return Work.NONE.and(new Step.SaveKubeconfig((held, operator, context) -> {
            AdminKubeconfig file = AdminKubeconfig.read(held, Optional.of(site.clusterId()));
            return file.fault().isPresent()
                    ? held.orElseThrow()
                    : file.updated(
                            site,
                            Entrance.of(site, ready(seen), balancerWorks, this::reachable),
                            hosts,
                            new AdminGrant(site, operator, context)
                                    .credential(
                                            file.credential(site.trust().cluster()),
                                            seen.get(Grant.CLUSTER_WIDE),
                                            renew));
        }));
    }

    private Set<String> ready(Observations seen) {
        return apiservers.entrySet().stream()
                .filter(each -> !seen.get(each.getValue()).isUnknown())
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    private boolean reachable(Endpoint endpoint) {
        return Handshake.succeeds(
                endpoint.address(),
                endpoint.port(),
                site.trust().cluster().credential().certificate());
    }

    private static Probe<String> readyz(String address, int port) {
        return Probe.text(Script.of("apiserver-ready", address, Integer.toString(port)))
                .viaApi();
    }
}
