package provision.stages;

import java.util.List;
import java.util.stream.Stream;
import provision.cluster.Component;
import provision.cluster.Endpoint;
import provision.components.Daemon;
import provision.components.Daemons;
import provision.components.Identities;
import provision.components.Issued;
import provision.components.Kubeconfigs;
import provision.components.Leftovers;
import provision.components.node.Haproxy;
import provision.components.node.Kubelet;
import provision.components.node.NodeHealth;
import provision.components.node.ProxyHealth;
import provision.components.node.WayToApi;
import provision.diagnostic.Finding;
import provision.host.FileState;
import provision.host.Observations;
import provision.host.Probe;
import provision.kube.Layout;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Resource;
import provision.plan.Site;
import provision.plan.TextFile;
import provision.plan.Work;

/**
 * The way from a node's daemons to the API. A new way is proved before any daemon is pointed at it, and the old one
 * goes only when none uses it, so a run may be killed anywhere between.
 */
record WorkerPath(Site site, Machine host) {
    private static final String KUBELET = Component.KUBELET.binary();

    /** What comes before the kubeconfigs are written. */
    Work open() {
        Endpoint balancer = site.cluster().loadBalancer();
        if (balancer != null && WayToApi.isWorker(host)) {
            return Work.NONE.expect(WayToApi.loadBalancer(site, balancer));
        }
        if (!proxied()) {
            return Work.NONE;
        }
        return Work.NONE.then("start HAProxy", List.of(manifest(), kubeletConfig()), this::startProxy);
    }

    List<Resource> kubeconfigs() {
        return Identities.of(site, host).stream()
                .filter(issued -> issued.kubeconfig() == Issued.Kubeconfig.NODE)
                .map(issued -> Kubeconfigs.daemon(site, host, issued.name()))
                .toList();
    }

    /** The Node of a kubelet that is cut off is still there, so the proxy is asked first. */
    Expectation andThen(Expectation next) {
        if (!proxied()) {
            return next;
        }
        Expectation proxy = new ProxyHealth(site, host).serves();
        return Expectation.of(
                        next.what(),
                        Stream.concat(proxy.probes().stream(), next.probes().stream())
                                .toList(),
                        seen -> {
                            List<Finding> own = proxy.judge().apply(seen);
                            return own.isEmpty() ? next.judge().apply(seen) : own;
                        })
                .within(next.patience());
    }

    /** What comes once the kubelet and kube-proxy run with those kubeconfigs. The pod network's daemons follow them. */
    Work finish() {
        if (proxied()) {
            return Work.NONE.expect(new ProxyHealth(site, host).reachesAll());
        }
        List<Daemon> others = Daemons.ofNetwork(site, host);
        List<Probe<?>> probes = Stream.<Probe<?>>concat(
                        Stream.of(manifest()), others.stream().map(this::defined))
                .toList();
        return Work.NONE.then("see whether HAProxy is left", probes, seen -> {
            if (seen.known(manifest(), "HAProxy's manifest").isEmpty()) {
                return Work.NONE;
            }
            Work work = Work.NONE;
            for (Daemon daemon : others) {
                work = seen.get(defined(daemon)).isAbsent() ? work : work.run(daemon.service(site, host));
            }
            String path = Haproxy.manifestPath(site, host);
            return work.want(Resource.of(
                    path,
                    Probe.exists(path),
                    held -> held.stream()
                            .map(any -> Leftovers.removal(List.of(path)))
                            .toList()));
        });
    }

    private Probe<String> defined(Daemon daemon) {
        return Probe.exists(host.init().definitionPath(daemon.name()));
    }

    /** Only the kubelet can start the pod. One that is running keeps its old server until the pod serves. */
    private Work startProxy(Observations seen) {
        TextFile wanted = Haproxy.manifest(site, host);
        Resource kubeconfig = Kubeconfigs.daemon(site, host, KUBELET);
        if (wanted.compare(seen).isEmpty() && kubeconfig.compare(seen).isEmpty()) {
            return Work.NONE;
        }
        ProxyHealth health = new ProxyHealth(site, host);

        Work work = (seen.get(kubeletConfig()).isAbsent() ? Work.NONE.want(wanted, kubeconfig) : Work.NONE.want(wanted))
                .run(Kubelet.DAEMON.service(site, host, NodeHealth.alive(host)));
        return work.require(explained(health.started())).require(explained(health.serves()));
    }

    private Expectation explained(Expectation expectation) {
        return expectation.explainedBy(Kubelet.DAEMON.diagnosis(site, host));
    }

    private boolean proxied() {
        return Haproxy.POD.runsOn(site.cluster(), host.node());
    }

    private Probe<FileState> manifest() {
        return FileState.withContent(Haproxy.manifestPath(site, host));
    }

    private static Probe<FileState> kubeletConfig() {
        return FileState.withContent(Layout.kubeconfig(KUBELET));
    }
}
