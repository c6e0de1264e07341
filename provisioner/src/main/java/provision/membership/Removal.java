package provision.membership;

import java.time.Duration;
import java.util.List;
import provision.cluster.Node;
import provision.cluster.Role;
import provision.components.controlplane.ApiHealth;
import provision.components.etcd.Etcd;
import provision.components.etcd.EtcdHealth;
import provision.components.etcd.EtcdReconfiguration;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.EtcdRoll;
import provision.kube.KubeNode;
import provision.kube.Kubectl;
import provision.plan.Change;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Site;
import provision.plan.Work;
import provision.stages.AdminAccess;
import provision.stages.Drain;
import provision.stages.NodeBar;

/** The work of each stage of {@code remove-node}. The Node goes last, so the host is found until all is done. */
record Removal(Site site, Leaver leaver, Departure departure) {
    /** An apiserver's lease lasts 15 seconds, and the others look every 10. */
    private static final Duration ENDPOINT_PATIENCE = Duration.ofSeconds(60);

    Work drain(Machine host) {
        if (!departure.refusals().isEmpty()) {
            throw new Failure(departure.refusals());
        }
        Work access = departure.api() ? AdminAccess.saveWithout(site, leaver.name()) : Work.NONE;
        return rehearsal()
                .and(access)
                .and(
                        departure.running()
                                ? new Drain(leaver.nodeName(), Drain.Purpose.REMOVAL).evacuate(site, host)
                                : Work.skip(
                                        departure.node().isEmpty()
                                                ? "it has no Node"
                                                : "its kubelet is gone, and is not waited for"));
    }

    /** Before the drain, so that a removal which etcd would not survive leaves the pods alone. */
    private Work rehearsal() {
        return departure
                .member()
                .filter(member -> !member.learner() && departure.running())
                .map(member -> Work.NONE.act(
                        "see the other etcd members commit an entry without " + member.title() + "'s lead",
                        context -> new EtcdReconfiguration(
                                        site, departure.etcdHost().orElseThrow(), context)
                                .doWithout(member)))
                .orElse(Work.NONE);
    }

    Work leaveEtcd() {
        if (departure.member().isEmpty()) {
            return Work.skip("it is no member");
        }
        EtcdRoll.Member member = departure.member().get();
        Machine host = departure.etcdHost().orElseThrow();
        Probe<EtcdRoll> roll = Etcd.roll(site);
        Expectation led = Expectation.on(
                        "etcd to go on without " + member.title(),
                        roll,
                        answer -> answer.isUnknown() ? List.of(EtcdHealth.noQuorum(answer.reason())) : List.of())
                .within(Duration.ofSeconds(30));
        return Work.NONE
                .act(
                        (member.leader() ? "move etcd's leadership away, and " : "") + "remove etcd member "
                                + member.title() + " (" + member.id() + ")",
                        context -> new EtcdReconfiguration(site, host, context).remove(member))
                .expectOn(host, led);
    }

    Work forget(Machine host) {
        if (!departure.api()) {
            return Work.skip("no apiserver has run yet");
        }
        boolean stopped = leaver.machine(site).isPresent() || !departure.running();
        Work unlisted = departure
                .address()
                .filter(address -> stopped && !inherited(address))
                .map(address -> Work.NONE.expect(unlisted(address)))
                .orElse(Work.NONE);
        NodeBar bar = new NodeBar(leaver.nodeName());
        boolean hadKubelet = departure.node().isPresent()
                || (!site.machines().containsKey(leaver.name())
                        && leaver.listed().map(Node::runsPods).orElse(true));
        String last =
                departure.node().map(KubeNode::address).or(departure::address).orElse("");
        Work credentials = leaver.machine(site).isPresent() ? bar.lift(host) : hadKubelet ? bar.raise(last) : Work.NONE;
        return credentials
                .and(unlisted)
                .then(
                        "delete node " + leaver.nodeName(),
                        Kubectl.nodes(),
                        seen -> registered(seen) ? deletion(host) : Work.NONE);
    }

    /** A host that took this one's place may have its address too. */
    private boolean inherited(String address) {
        return leaver.others(site, Role.CONTROL_PLANE).stream()
                .anyMatch(other -> other.accessIp().equals(address));
    }

    /** Kubernetes would delete a deleted Node's pods by itself, but only after most of a minute. */
    private Work deletion(Machine host) {
        String node = leaver.nodeName();
        return Work.NONE
                .change(
                        host,
                        kubectl("delete node " + node, "delete", "node", node, "--ignore-not-found", "--wait=false"))
                .change(
                        host,
                        kubectl(
                                "delete the pods that are still bound to node " + node,
                                "delete",
                                "pods",
                                "--all-namespaces",
                                "--field-selector=spec.nodeName=" + node,
                                "--force",
                                "--ignore-not-found",
                                "--wait=false"))
                .expect(Expectation.of(
                                "node " + node + " to be gone",
                                List.of(Kubectl.nodes()),
                                seen -> registered(seen)
                                        ? List.of(Finding.error(
                                                        "host-departed", "the Node was deleted, and is still there")
                                                .on(leaver.name())
                                                .seen("a finalizer holds it, or its kubelet has registered it again")
                                                .fix("look at `kubectl get node " + node
                                                        + " -o yaml`, and stop that kubelet"))
                                        : List.of())
                        .within(Duration.ofSeconds(20)));
    }

    private boolean registered(Observations seen) {
        return seen.known(Kubectl.nodes(), "the nodes").stream()
                .flatMap(List::stream)
                .anyMatch(node -> node.name().equals(leaver.nodeName()));
    }

    private Expectation unlisted(String address) {
        Probe<List<String>> slice = ApiHealth.endpoints();
        return Expectation.on("the kubernetes Service to drop " + address, slice, answer -> {
                    List<String> listed = answer.fold(addresses -> addresses, why -> List.of());
                    if (answer.isUnknown() ? answer.reason().contains("(NotFound)") : !listed.contains(address)) {
                        return List.of();
                    }
                    return List.of(Finding.error(
                                    "apiserver-endpoints",
                                    "the kubernetes Service may still send pods to the removed host")
                            .seen(answer.isUnknown() ? answer.reason() : "it lists " + listed)
                            .fix("stop the apiserver at " + address + ", which keeps itself listed while it runs; with"
                                    + " --endpoint-reconciler-type=none, edit the list yourself"));
                })
                .within(ENDPOINT_PATIENCE);
    }

    private static Change kubectl(String description, String... words) {
        return Change.of(description, Script.of("kubectl-change", words)).viaApi();
    }
}
