package provision.stages;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import provision.diagnostic.Finding;
import provision.diagnostic.Severity;
import provision.kube.DisruptionBudget;
import provision.kube.Documents;
import provision.kube.Kubectl;
import provision.kube.Tenant;
import provision.plan.Machine;
import provision.plan.Step;
import provision.plan.Work;
import provision.testing.Recorded;
import provision.testing.Sites;

class DrainTest {
    private static final String PODS = "--all-namespaces";
    private static final String OPEN = "{}";
    private static final String CORDONED = "{'unschedulable':true}";
    private static final String OURS = "{'provision/cordoned-by':'upgrade'}";
    private static final String WEB = "{'matchLabels':{'app':'web'}}";
    private static final Machine HOST = Sites.of(1, 1).build().machines().get("node1");

    private static String json(String text) {
        return text.replace('\'', '"');
    }

    private static String pod(String name, String controller) {
        String owners = controller.isEmpty() ? "" : "[{'controller':true,'kind':'" + controller + "'}]";
        return json("shop\t%1$s\tuid-%1$s\tnode1\tRunning\tTrue\t\t%2$s\t\t30\t{'app':'web'}\t\t\n"
                .formatted(name, owners));
    }

    private static String terminating(String pod) {
        return pod.replace("True\t\t", "True\t2030-01-01T00:00:00Z\t");
    }

    private static String node(String name, String spec, String annotations) {
        return json("{'metadata':{'name':'%s','annotations':%s},'spec':%s,".formatted(name, annotations, spec)
                + "'status':{'conditions':[{'type':'Ready','status':'True'}]}}");
    }

    private static String budget(String selector, int minAvailable, int healthy, int expected) {
        return json(("{'metadata':{'namespace':'shop','name':'web'},'spec':{'minAvailable':%d,'selector':%s},'status':"
                        + "{'desiredHealthy':%1$d,'currentHealthy':%d,'expectedPods':%d,'disruptionsAllowed':%d}}")
                .formatted(minAvailable, selector, healthy, expected, Math.max(0, healthy - minAvailable)));
    }

    private static String items(String... objects) {
        return "{\"items\":[" + String.join(",", objects) + "]}";
    }

    private static List<Finding> obstacles(String pods, String otherNode, String... budgets) {
        return Drain.obstacles(
                Set.of("node1"),
                Drain.Purpose.UPGRADE,
                Recorded.answers()
                        .present(PODS, pods)
                        .present("/nodes", items(node("node1", OPEN, "{}"), otherNode))
                        .present("poddisruptionbudgets", items(budgets))
                        .to(Drain.obstacleProbes()));
    }

    @ParameterizedTest
    @CsvSource({"1, 2, 2, false", "2, 2, 2, true", "1, 1, 2, true"})
    void aBudgetBlocksWhenItLetsNoPodGo(int minAvailable, int healthy, int expected, boolean blocks) {
        List<Finding> findings = obstacles(
                pod("web-1", "ReplicaSet"), node("node2", OPEN, "{}"), budget(WEB, minAvailable, healthy, expected));

        assertThat(findings).hasSize(blocks ? 1 : 0).allSatisfy(finding -> {
            assertThat(finding.blocks()).isTrue();
            assertThat(finding.message()).contains("shop/web");
            assertThat(finding.evidence()).contains("shop/web-1 on node1");
        });
    }

    @Test
    void aBudgetThatWaitsForTheNodeWeCordonedDoesNotStopUsFromReleasingIt() {
        assertThat(obstacles(pod("web-1", "ReplicaSet"), node("node2", CORDONED, OURS), budget(WEB, 1, 1, 2)))
                .extracting(Finding::severity)
                .containsExactly(Severity.WARNING);
    }

    @Test
    void aBudgetBlocksWhenTheSuccessorsHaveNowhereToGo() {
        String pods = pod("web-1", "ReplicaSet") + pod("web-2", "ReplicaSet");
        String tainted = node("node2", "{'taints':[{'key':'gpu','effect':'NoSchedule'}]}", "{}");
        String tolerant = pods.replace("\t\n", json("\t[{'key':'gpu','operator':'Exists'}]\n"));

        for (String other : List.of(tainted, node("node2", CORDONED, "{}"))) {
            assertThat(obstacles(pods, other, budget(WEB, 1, 2, 2)))
                    .singleElement()
                    .satisfies(finding -> assertThat(finding.evidence()).contains("no other node"));
        }
        assertThat(obstacles(tolerant, tainted, budget(WEB, 1, 2, 2))).isEmpty();
    }

    @Test
    void aPodUnderTwoBudgetsCannotBeEvicted() {
        assertThat(obstacles(
                        pod("web-1", "ReplicaSet"),
                        node("node2", OPEN, "{}"),
                        budget(WEB, 1, 3, 3),
                        budget("{}", 1, 3, 3)))
                .hasSize(2)
                .allMatch(finding -> finding.evidence().contains("two budgets"));
    }

    @Test
    void podsThatStayAreNoObstacleAndThoseThatLoseSomethingAreNamed() {
        String pods = pod("agent", "DaemonSet")
                + pod("static", "Node")
                + pod("bare", "")
                + pod("cache", "ReplicaSet").replace("\t\t30", "\t{}\t30").replace("web", "cache");

        assertThat(obstacles(pods, node("node2", OPEN, "{}"), budget(WEB, 3, 3, 3)))
                .extracting(Finding::id, Finding::evidence)
                .containsExactly(
                        tuple("pod-unmanaged", "shop/bare on node1"), tuple("pod-local-data", "shop/cache on node1"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {}                                                                      | true
            null                                                                    | false
            {'matchLabels':{'app':'db'}}                                            | false
            {'matchExpressions':[{'key':'app','operator':'In','values':['web']}]}    | true
            {'matchExpressions':[{'key':'app','operator':'NotIn','values':['web']}]} | false
            {'matchExpressions':[{'key':'tier','operator':'NotIn','values':['a']}]}  | true
            {'matchExpressions':[{'key':'tier','operator':'Exists'}]}                | false
            {'matchExpressions':[{'key':'tier','operator':'DoesNotExist'}]}          | true
            """)
    void selectorsMatchAsInTheApi(String selector, boolean covers) {
        DisruptionBudget budget = new DisruptionBudget(Documents.parse(budget(selector, 1, 1, 1)));

        assertThat(budget.covers(tenants(pod("web-1", "ReplicaSet")).get(0))).isEqualTo(covers);
    }

    @Test
    void onlyOurOwnCordonIsLifted() {
        Drain drain = new Drain("node1", Drain.Purpose.UPGRADE);
        Recorded theirs = Recorded.answers()
                .present("/nodes/node1", node("node1", CORDONED, "{}"))
                .present(PODS, pod("web-1", "ReplicaSet") + pod("bare", ""));

        assertThat(acts(drain.evacuate(Sites.of(1, 1).build(), HOST).and(drain.release(HOST)), theirs))
                .containsExactly("evict from node node1: shop/web-1");
        assertThat(acts(drain.release(HOST), theirs.present("/nodes/node1", node("node1", CORDONED, OURS))))
                .containsExactly("uncordon node node1");
    }

    @Test
    void aRefusedEvictionNamesThePodAndItsBudget() {
        String pod = pod("web-1", "ReplicaSet");
        Recorded answers = Recorded.answers()
                .present(PODS, pod)
                .present("poddisruptionbudgets", items(budget(WEB, 1, 1, 2)))
                .unknown("evict.sh", "Cannot evict pod");
        Eviction eviction = new Eviction("node1", tenants(pod), HOST, Sites.CLOCK);

        assertThat(answers.judgedBy(eviction.progress(tenants(pod))))
                .extracting(Finding::id, Finding::evidence)
                .containsExactly(tuple(
                        "drain-blocked",
                        "shop/web-1 is under budget shop/web (minAvailable is 1, 1 of 2 pods are ready, and 0 may go):"
                                + " Cannot evict pod"));
        assertThat(answers.present("evict.sh", "{}").judgedBy(eviction.progress(tenants(pod))))
                .isEmpty();
    }

    @Test
    void anEvictedPodIsAwaitedButNotItsNamesakeNorOnADeadNode() {
        String pod = pod("db-0", "StatefulSet");
        Eviction eviction = new Eviction("node1", tenants(pod), HOST, Sites.CLOCK);
        String node = node("node1", CORDONED, OURS);
        Recorded answers = Recorded.answers().present("/nodes/node1", node).present(PODS, terminating(pod));

        assertThat(answers.judgedBy(eviction.progress(List.of())))
                .extracting(Finding::id)
                .containsExactly("drain-stuck");
        assertThat(answers.present(PODS, pod.replace("uid-", "other-")).judgedBy(eviction.progress(List.of())))
                .isEmpty();
        assertThat(answers.present(PODS, terminating(pod))
                        .present("/nodes/node1", node.replace("True", "Unknown"))
                        .judgedBy(eviction.progress(List.of())))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"node1, false, true", "node2, false, false", "node1, true, false"})
    void theLastDnsPodIsHeldBackIfAnotherNodeCanTakeOver(String secondOn, boolean cordoned, boolean held) {
        String row = pod("dns-1", "ReplicaSet").replace("shop", "kube-system").replace("app", "k8s-app");
        String live =
                json("{'spec':{'nodeName':'%s'},'status':{'podIP':'10.244.0.2','containerStatuses':[{'ready':true}]}}");
        Eviction eviction = new Eviction("node1", tenants(row.replace("web", "kube-dns")), HOST, Sites.CLOCK);
        Recorded answers = Recorded.answers()
                .present("kube-dns", items(live.formatted("node1"), live.formatted(secondOn)))
                .present(
                        "/nodes",
                        items(node("node1", CORDONED, OURS), node("node2", cordoned ? CORDONED : OPEN, "{}")));

        assertThat(new DnsHandover(eviction)
                        .last(answers.to(List.of(DnsHandover.dnsPods(), Kubectl.nodes())))
                        .isPresent())
                .isEqualTo(held);
    }

    private static List<Tenant> tenants(String rows) {
        return Recorded.answers()
                .present(PODS, rows)
                .to(List.of(Tenant.all()))
                .get(Tenant.all())
                .ignoringUnknown()
                .orElseThrow();
    }

    private static List<String> acts(Work work, Recorded answers) {
        return work.steps().stream()
                .flatMap(step -> (step instanceof Step.Then then
                                ? acts(then.next().apply(answers.to(then.probes())), answers)
                                : List.of(((Step.Act) step).description()))
                        .stream())
                .toList();
    }
}
