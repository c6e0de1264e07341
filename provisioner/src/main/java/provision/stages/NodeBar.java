package provision.stages;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import provision.addons.Applied;
import provision.components.ApiObjects;
import provision.components.node.Kubelet;
import provision.diagnostic.Finding;
import provision.diagnostic.Severity;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Documents;
import provision.kube.Kubectl;
import provision.plan.Change;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Work;

/**
 * Keeps a removed host that was not wiped out of the cluster. Its kubelet's certificate cannot be revoked, but the
 * Node authoriser gives a kubelet only the Secrets of pods that are bound to its name. So an admission policy refuses
 * that kubelet's Node, and every pod that names it.
 */
public record NodeBar(String node) {
    private static final String GROUP = "admissionregistration.k8s.io/v1";
    private static final String ADDRESS = "provision/address";
    private static final String REFUSAL = " was removed from the cluster; `provision up` lets a listed host back in";
    private static final Probe<JsonNode> POLICIES = Kubectl.get("/apis/" + GROUP + "/validatingadmissionpolicies");

    private String name() {
        return "provision-removed." + node;
    }

    /** The apiservers load a policy a moment after it is stored, so it is tried before the Node goes. */
    public Work raise(String address) {
        Map<String, Object> policy = ApiObjects.object(
                GROUP,
                "ValidatingAdmissionPolicy",
                Documents.map("name", name(), "annotations", Map.of(ADDRESS, address)),
                "spec",
                Documents.map(
                        "matchConstraints",
                                Map.of(
                                        "resourceRules",
                                        List.of(Documents.map(
                                                "apiGroups",
                                                List.of(""),
                                                "apiVersions",
                                                List.of("v1"),
                                                "operations",
                                                List.of("CREATE"),
                                                "resources",
                                                List.of("nodes", "pods")))),
                        "validations",
                                List.of(Documents.map(
                                        "expression",
                                        "request.kind.kind == 'Node' ? object.metadata.name != '%1$s' : !has(object.spec.nodeName) || object.spec.nodeName != '%1$s'"
                                                .formatted(node),
                                        "reason",
                                        "Forbidden",
                                        "message",
                                        node + REFUSAL))));
        Map<String, Object> binding = ApiObjects.object(
                GROUP,
                "ValidatingAdmissionPolicyBinding",
                Documents.map("name", name()),
                "spec",
                Documents.map("policyName", name(), "validationActions", List.of("Deny")));
        return Work.NONE
                .want(Applied.ours("the policy that bars node " + node, List.of(policy, binding)))
                .expect(holds(true));
    }

    /** For a host that has been wiped. */
    public Work lift(Machine host) {
        return ifRaised(address -> Work.NONE.change(host, lifting()));
    }

    /** For a host that is listed under the name. The machine that had it before would be let in with it. */
    Work admit(Machine host) {
        return ifRaised(address -> Work.NONE.act(lifting().description(), context -> {
            if (host.facts().addresses().stream().noneMatch(own -> own.ip().equals(address))) {
                Probe<String> kubelet = Probe.text(Script.of("listens", address, Kubelet.port(host.node())));
                context.await(
                        host,
                        Expectation.on(
                                "the earlier " + node + " to be off",
                                kubelet,
                                answer -> List.of(
                                        Finding.of(
                                                        "node-name-reused",
                                                        answer.isUnknown() ? Severity.WARNING : Severity.ERROR,
                                                        "a removed machine that was never wiped has a certificate for this name")
                                                .seen("it was at " + address + ", where "
                                                        + (answer.isUnknown() ? "no" : "a")
                                                        + " kubelet listens now")
                                                .fix(
                                                        "keep that machine off until its disk is erased, or give the new host another name"))));
            }
            // A kubelet that was refused may register at once, and then stay NotReady for minutes, backing off.
            context.apply(
                    host, Change.of("have the kubelet start anew", Script.of("forget-stamp", Kubelet.DAEMON.name())));
            context.apply(host, lifting());
            context.await(host, holds(false));
        }));
    }

    /** A cluster that is yet to be built has no policies to list. */
    private Work ifRaised(Function<String, Work> withAddress) {
        return Work.NONE.then(
                "look for a policy that bars node " + node,
                POLICIES,
                seen -> seen.get(POLICIES).ignoringUnknown().stream()
                        .flatMap(list -> Documents.elements(list.path("items")))
                        .filter(policy -> policy.at("/metadata/name").asText().equals(name()))
                        .findFirst()
                        .map(policy -> withAddress.apply(
                                policy.at("/metadata/annotations").path(ADDRESS).asText()))
                        .orElse(Work.NONE));
    }

    private Change lifting() {
        return Change.of(
                        "let node " + node + " register again",
                        Script.of(
                                "kubectl-change",
                                "delete",
                                "--ignore-not-found",
                                "validatingadmissionpolicybinding/" + name(),
                                "validatingadmissionpolicy/" + name()))
                .viaApi();
    }

    private Expectation holds(boolean barred) {
        Probe<String> trial = Probe.text(Script.of("node-dry-run", node)).viaApi();
        return Expectation.of(
                        "the apiserver to " + (barred ? "refuse" : "accept") + " node " + node,
                        List.of(trial),
                        seen -> {
                            String answer = seen.get(trial).fold(text -> text, why -> why);
                            return answer.contains(REFUSAL) == barred
                                    ? List.of()
                                    : List.of(Finding.error(
                                                    "node-bar",
                                                    barred
                                                            ? "the removed host could register again"
                                                            : "the host is still barred from registering")
                                            .seen("a trial registration gave: " + answer)
                                            .fix(
                                                    "the admission plugin ValidatingAdmissionPolicy must be on; the policy is "
                                                            + name()));
                        })
                .within(Duration.ofSeconds(30));
    }
}
