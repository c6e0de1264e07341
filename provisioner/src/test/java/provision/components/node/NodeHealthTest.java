package provision.components.node;

import static org.assertj.core.api.Assertions.assertThat;
import static provision.testing.Recorded.answers;
import static provision.testing.Verdicts.error;
import static provision.testing.Verdicts.hopeless;
import static provision.testing.Verdicts.node1;
import static provision.testing.Verdicts.only;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import provision.diagnostic.Severity;
import provision.plan.Expectation;
import provision.plan.Site;
import provision.testing.Recorded;
import provision.testing.Sites;

class NodeHealthTest {

    private static final Site SITE = Sites.of(1, 1).build();
    private static final String NODE = """
        {"spec": {"podCIDR": "10.244.0.0/24"},
         "status": {"addresses": [{"type": "InternalIP", "address": "198.51.100.11"}],
                    "conditions": [{"type": "DiskPressure", "status": "False", "message": "kubelet has disk pressure"},
                                   {"type": "Ready", "status": "True", "reason": "KubeletNotReady", "message": "NetworkPluginNotReady"}]}}""";

    private static Recorded kubelet(String node) {
        return answers().present("/healthz", "HTTP/1.0 200 OK\r\n\r\nok").present("/nodes/node1", node);
    }

    private static Expectation registered(Site site) {
        return NodeHealth.registered(site, node1(site));
    }

    private static Expectation ready(Site site) {
        return NodeHealth.ready(site, node1(site));
    }

    @Test
    void aHealthyNodeGivesNothing() {
        assertThat(kubelet(NODE).judgedBy(registered(SITE))).isEmpty();
        assertThat(kubelet(NODE).judgedBy(ready(SITE))).isEmpty();
    }

    @Test
    void anOldNodeObjectDoesNotVouchForASilentKubelet() {
        error(
                kubelet(NODE).unknown("/healthz", "nothing accepts connections").judgedBy(registered(SITE)),
                "service-unhealthy",
                "nothing accepts");
    }

    @Test
    void aNodeThatCannotBeReadIsNoPass() {
        Recorded lost = kubelet(NODE).unknown("/nodes/node1", "nodes \"node1\" not found");

        error(lost.judgedBy(registered(SITE)), "service-unhealthy", "not found");
        assertThat(error(lost.judgedBy(ready(SITE)), "node-not-ready", "not found")
                        .message())
                .contains("could not be read");
    }

    @Test
    void aPodRangeIsNeededOnlyByOurOwnNetworks() {
        Recorded bare = kubelet(NODE.replace("10.244.0.0/24", ""));

        error(bare.judgedBy(registered(SITE)), "node-not-ready", "podCIDR is empty");
        assertThat(bare.judgedBy(registered(
                        Sites.of(1, 1).with("kube_network_plugin: none").build())))
                .isEmpty();
    }

    @Test
    void theReadyConditionIsQuoted() {
        assertThat(error(
                                kubelet(NODE.replace("True", "False")).judgedBy(ready(SITE)),
                                "node-not-ready",
                                "NetworkPluginNotReady")
                        .fix())
                .contains("/etc/cni/net.d");
    }

    @Test
    void anotherAddressIsAnError() {
        error(
                kubelet(NODE.replace("198.51.100.11", "10.0.2.15")).judgedBy(ready(SITE)),
                "node-address",
                "10.0.2.15, not 198.51.100.11");
    }

    @ParameterizedTest
    @ValueSource(strings = {"198.51.100.11,2001:db8::11", "0.0.0.0"})
    void aNodeIpThatIsNotOneAddressRaisesNoAlarm(String value) {
        assertThat(kubelet(NODE)
                        .judgedBy(ready(Sites.of(1, 1)
                                .with("kubelet_extra_args: ['--node-ip=" + value + "']")
                                .build())))
                .isEmpty();
    }

    @Test
    void pressureIsAWarningAndEndsTheWait() {
        Recorded pressed = kubelet(NODE.replace("False", "True"));

        only(pressed.judgedBy(ready(SITE)), Severity.WARNING, "node-pressure", "DiskPressure");
        assertThat(hopeless(pressed, ready(SITE))).isTrue();
    }
}
