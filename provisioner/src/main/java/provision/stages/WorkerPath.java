package provision.stages;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import provision.checks.NetworkHealth;
import provision.checks.NodeHealth;
import provision.checks.ProxyHealth;
import provision.checks.ServiceDiagnosis;
import provision.checks.WayToApi;
import provision.cluster.Cluster;
import provision.cluster.Component;
import provision.components.Daemons;
import provision.components.Haproxy;
import provision.components.Identities;
import provision.components.Kubeconfigs;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.host.FileState;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Layout;
import provision.plan.Change;
import provision.plan.Expectation;
import provision.plan.Hands;
import provision.plan.Machine;
import provision.plan.Resource;
import provision.plan.Site;
import provision.plan.Step;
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
        Cluster.Endpoint balancer = site.cluster().loadBalancer();
        if (balancer != null && WayToApi.isWorker(host)) {
            return Work.NONE.expect(WayToApi.loadBalancer(site, balancer));
        }
        if (!proxied()) {
            return Work.NONE;
        }
        return Work.NONE.and(new Step.Then("start HAProxy", List.of(manifest(), kubeletConfig()), this::startProxy));
    }

    List<Resource> kubeconfigs() {
        return Identities.of(site, host).stream()
                .map(Identities.Issued::name)
                .filter(Kubeconfigs::ofNodeDaemon)
                .map(name -> Kubeconfigs.daemon(site, host, name))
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

    /** What comes once the kubelet and kube-proxy run with those kubeconfigs. */
    Work finish() {
        if (proxied()) {
            return Work.NONE.expect(new ProxyHealth(site, host).reachesAll());
        }
        Probe<String> flanneld = Probe.exists(host.init().definitionPath(Component.FLANNELD.binary()));
        return Work.NONE.and(new Step.Then("see whether HAProxy is left", List.of(manifest(), flanneld), seen -> {
            if (seen.get(manifest()).value().isEmpty()) {
                return Work.NONE;
            }
            Work work = Daemons.on(site, host).contains(Component.FLANNELD)
                            && !seen.get(flanneld).isAbsent()
                    ? Work.NONE.run(Services.of(site, host, Component.FLANNELD, NetworkHealth.flannelLease(site, host)))
                    : Work.NONE;
            return work.want(new Retired(Haproxy.manifestPath(site, host)));
        }));
    }

    /** Only the kubelet can start the pod. One that is running keeps its old server until the pod serves. */
    private Work startProxy(Observations seen) {
        TextFile wanted = Haproxy.manifest(site, host);
        Resource kubeconfig = Kubeconfigs.daemon(site, host, KUBELET);
        if (wanted.compare(seen).isEmpty() && kubeconfig.compare(seen).isEmpty()) {
            return Work.NONE;
        }
        ProxyHealth health = new ProxyHealth(site, host);
        Optional<FileState> previous = seen.known(manifest(), wanted.name())
                .filter(held -> !held.content().equals(wanted.content()));
        Work work = (seen.get(kubeletConfig()).isAbsent() ? Work.NONE.want(wanted, kubeconfig) : Work.NONE.want(wanted))
                .run(Services.of(site, host, Component.KUBELET, NodeHealth.alive(site, host)));
        Expectation started = explained(health.started());
        Step serves = new Step.Require(explained(health.serves()));
        if (previous.isEmpty()) {
            return work.and(new Step.Require(started)).and(serves);
        }
        return Work.NONE.and(new Step.Piloted(
                "replace HAProxy",
                work.act(
                                "wait for the new HAProxy, or go back to the old",
                                hands -> awaitOrGoBack(hands, started, previous.get()))
                        .and(serves)));
    }

    private void awaitOrGoBack(Hands hands, Expectation started, FileState previous) throws InterruptedException {
        try {
            hands.await(host, started);
        } catch (Failure failure) {
            TextFile old = TextFile.of(
                    Haproxy.manifestPath(site, host), previous.content().reveal());
            for (Change change : old.compare(hands.observe(host, old.probes()))) {
                hands.apply(host, change);
            }
            throw new Failure(failure.findings().stream()
                    .map(finding -> finding.seen(finding.evidence() + "\nthe previous " + old.name() + " was put back"))
                    .toList());
        }
    }

    private Expectation explained(Expectation expectation) {
        return expectation.explainedBy(ServiceDiagnosis.of(site, host, KUBELET));
    }

    private boolean proxied() {
        return Haproxy.runsOn(site.cluster(), host.node());
    }

    private Probe<FileState> manifest() {
        return FileState.withContent(Haproxy.manifestPath(site, host));
    }

    private static Probe<FileState> kubeletConfig() {
        return FileState.withContent(Layout.kubeconfig(KUBELET));
    }

    /** A file of ours that is no longer wanted. */
    private record Retired(String name) implements Resource {
        @Override
        public List<Probe<?>> probes() {
            return List.of(Probe.exists(name));
        }

        @Override
        public List<Change> compare(Observations seen) {
            return seen.known(Probe.exists(name), name).isEmpty()
                    ? List.of()
                    : List.of(Change.of("remove " + name, Script.of("retire-file", name)));
        }
    }
}
