package provision.renewal;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import provision.checks.ApiHealth;
import provision.checks.EtcdHealth;
import provision.checks.NetworkHealth;
import provision.checks.NodeHealth;
import provision.checks.ServiceDiagnosis;
import provision.checks.ServiceHealth;
import provision.cluster.Component;
import provision.cluster.Role;
import provision.components.Daemons;
import provision.components.Ports;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.host.Probe;
import provision.host.Script;
import provision.host.ServiceState;
import provision.kube.Etcdctl;
import provision.plan.Change;
import provision.plan.Expectation;
import provision.plan.Hands;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Rollout;
import provision.plan.Service;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.Step;
import provision.plan.Work;
import provision.stages.EtcdReconfiguration;

/** Restarts a role's daemons, one host at a time, and sees each serve its new certificate. */
record RestartStage(String name, Set<Role> roles, List<Component> components, List<Need> needs) implements Stage {
    private static final Need ISSUED = Need.sameHost(IssueStage.NAME);

    static final RestartStage ETCD = new RestartStage(
            "etcd", Set.of(Role.ETCD), List.of(Component.ETCD), List.of(ISSUED, Need.all(IssueStage.NAME, Role.ETCD)));
    static final RestartStage CONTROL_PLANE = new RestartStage(
            "control-plane",
            Set.of(Role.CONTROL_PLANE),
            List.of(Component.APISERVER, Component.CONTROLLER_MANAGER, Component.SCHEDULER),
            List.of(ISSUED, Need.all(IssueStage.NAME, Role.CONTROL_PLANE), Need.all(ETCD.name)));
    static final RestartStage NODE = new RestartStage(
            "node",
            Set.of(Role.CONTROL_PLANE, Role.WORKER),
            List.of(Component.KUBELET, Component.KUBE_PROXY, Component.FLANNELD),
            List.of(ISSUED, Need.ended(CONTROL_PLANE.name), Need.any(CONTROL_PLANE.name)));

    @Override
    public String summary() {
        return "Restarts the daemons with their new certificates";
    }

    @Override
    public Work describe(Site site, Machine host) {
        List<Component> present = on(site, host);
        Work work = present.isEmpty() ? Work.NONE.and(new Step.Skip("none has run on the host", List.of())) : Work.NONE;
        for (Component component : present) {
            work = work.act("restart " + component.binary(), hands -> restart(hands, site, host, component))
                    .and(Served.check(site, host, component));
        }
        return work;
    }

    @Override
    public Optional<Rollout> rollout(Site site, Machine host) {
        return on(site, host).stream()
                .findFirst()
                .map(first -> new Rollout(first.binary(), ready(site, host, first), gate(site, host, first)));
    }

    private List<Component> on(Site site, Machine host) {
        return Daemons.on(site, host).stream()
                .filter(components::contains)
                .filter(component ->
                        Renewable.inService(host) && host.facts().served().contains(component.binary()))
                .toList();
    }

    private static void restart(Hands hands, Site site, Machine host, Component component) throws InterruptedException {
        String name = component.binary();
        if (!mayRestart(hands, site, host, component)) {
            return;
        }
        Expectation ready = ready(site, host, component).explainedBy(ServiceDiagnosis.of(site, host, name));
        hands.apply(host, Change.of("restart " + name, host.init().restart(List.of(name))));
        hands.await(host, ready);
        List<String> inputs = new Service(
                        Daemons.spec(site, host, component), Daemons.inputs(site, host, component), ready)
                .allInputs(host.init());
        hands.apply(
                host,
                Change.of(
                        "record that " + name + " is healthy",
                        Script.of(
                                "write-stamp",
                                Stream.concat(Stream.of(name), inputs.stream()).toList())));
    }

    /**
     * etcd and the apiserver load a new certificate by themselves, so a gate that stays shut need not hold the renewal
     * up. The daemon is left without its stamp, and the next {@code up} restarts it.
     */
    private static boolean mayRestart(Hands hands, Site site, Machine host, Component component)
            throws InterruptedException {
        Probe<ServiceState> state = host.init().state(component.binary());
        if (hands.observe(host, List.of(state))
                .known(state, component.binary())
                .filter(ServiceState::running)
                .isEmpty()) {
            return true;
        }
        Expectation gate = gate(site, host, component);
        try {
            if (component == Component.ETCD) {
                new EtcdReconfiguration(site, host, hands).yieldLeadership();
            }
            hands.await(host, gate);
            return true;
        } catch (Failure failure) {
            Finding shut = failure.findings().get(0);
            if (!Set.of("etcd-quorum", "apiserver-last").contains(shut.id())) {
                throw failure;
            }
            hands.report(Finding.warning(
                            "renewal-restart-put-off",
                            component.binary() + " was not restarted, since the cluster cannot do without it")
                    .seen(shut.evidence())
                    .fix("it loads its new certificate as it runs; once the other hosts are back, `up` restarts it"));
            return false;
        }
    }

    private static Expectation gate(Site site, Machine host, Component component) {
        return switch (component) {
            case ETCD -> EtcdHealth.quorumWithout(site, host);
            case APISERVER -> ApiHealth.anotherServes(site, host);
            default -> Expectation.of("its turn", List.of(), seen -> List.of());
        };
    }

    private static Expectation ready(Site site, Machine host, Component component) {
        return switch (component) {
            case ETCD -> EtcdHealth.servingDespite(Etcdctl.ALARMS);
            case APISERVER -> ApiHealth.ready(host);
            case CONTROLLER_MANAGER -> ServiceHealth.https(site, host, component, Ports.CONTROLLER_MANAGER);
            case SCHEDULER -> ServiceHealth.https(site, host, component, Ports.SCHEDULER);
            case KUBELET -> NodeHealth.registered(site, host);
            case KUBE_PROXY -> ServiceHealth.kubeProxy(site, host);
            case FLANNELD -> NetworkHealth.flannelLease(site, host);
        };
    }
}
