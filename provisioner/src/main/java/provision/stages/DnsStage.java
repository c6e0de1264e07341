package provision.stages;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import provision.addons.Applied;
import provision.addons.CoreDns;
import provision.checks.PodHealth;
import provision.cluster.Node;
import provision.components.network.NetworkHealth;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Documents;
import provision.kube.Kubectl;
import provision.plan.ActionContext;
import provision.plan.Change;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.StageSpec;
import provision.plan.Work;

/** Runs CoreDNS. */
final class DnsStage {
    static final Stage STAGE = StageSpec.of("dns", "Runs CoreDNS", Set.of(), DnsStage::work)
            .needing(Need.any("control-plane"), Need.any("network"), Need.ended("network"));

    private DnsStage() {}

    private static Work work(Site site, Machine host) {
        if (site.cluster().nodes().stream().noneMatch(Node::runsPods)) {
            return Work.skip("no host is a node");
        }
        Work applied = Work.NONE.want(Applied.ours("CoreDNS", CoreDns.objects(site, host)));
        return site.podNetwork().makesNodesReady()
                ? awaited(site, host, applied)
                // With no pod network yet, its pods wait for one, and `verify` for them.
                : Work.NONE.then(
                        "apply CoreDNS",
                        Kubectl.nodes(),
                        seen -> NetworkHealth.anyHasNetwork(
                                        seen.known(Kubectl.nodes(), "the nodes").orElse(List.of()))
                                ? awaited(site, host, applied)
                                : applied);
    }

    private static Work awaited(Site site, Machine host, Work applied) {
        Probe<JsonNode> held =
                Kubectl.get("/api/v1/namespaces/kube-system/configmaps?fieldSelector=metadata.name%3D" + CoreDns.NAME);
        return Work.NONE.then("apply CoreDNS", held, seen -> {
            String old = seen.get(held)
                    .ignoringUnknown()
                    .map(list -> list.at("/items/0/data/Corefile").asText())
                    .orElse("");
            return (old.isEmpty() || old.equals(CoreDns.corefile(site))
                            ? applied
                            : applied.act("", context -> proveOrTakeBack(context, host, old)))
                    .expect(PodHealth.dns());
        });
    }

    /** The old pods go on serving meanwhile, but would not survive a restart with a Corefile that stops the new ones. */
    private static void proveOrTakeBack(ActionContext context, Machine host, String old) throws InterruptedException {
        try {
            context.await(host, PodHealth.dns());
        } catch (Failure failure) {
            context.apply(
                    host,
                    Change.of(
                                    "take the Corefile back",
                                    Script.of("dns-take-back", Documents.json(Map.of("data", Map.of("Corefile", old)))))
                            .viaApi());
            throw new Failure(Stream.concat(
                            failure.findings().stream(),
                            Stream.of(Finding.warning("rolled-back", "CoreDNS has its old Corefile again")
                                    .seen("its pods did not start with the new one")
                                    .fix("correct the DNS variables that you changed")))
                    .toList());
        }
    }
}
