package provision.components;

import static org.assertj.core.api.Assertions.assertThat;
import static provision.testing.Recorded.answers;
import static provision.testing.Verdicts.error;
import static provision.testing.Verdicts.hopeless;
import static provision.testing.Verdicts.node1;

import org.junit.jupiter.api.Test;
import provision.components.controlplane.Controllers;
import provision.components.node.Containerd;
import provision.components.node.KubeProxy;
import provision.plan.Expectation;
import provision.plan.Site;
import provision.testing.Recorded;
import provision.testing.Sites;

class ServiceHealthTest {

    private static final Site SITE = Sites.of(1, 1).build();

    private static Expectation scheduler(Site site) {
        return Controllers.SCHEDULER.ready(site, node1(site));
    }

    @Test
    void aHealthPageIsAskedWhereTheUsersFlagsPutIt() {
        Site moved = Sites.of(1, 1)
                .with("kube_scheduler_extra_args: [--secure-port=11259]")
                .with("kube_proxy_extra_args: ['--healthz-bind-address=0.0.0.0:11256']")
                .build();

        assertThat(answers().present("127.0.0.1 11259", "ok").judgedBy(scheduler(moved)))
                .isEmpty();
        assertThat(answers()
                        .present("127.0.0.1 11256", "HTTP/1.0 200 OK\r\n\r\n{}")
                        .judgedBy(KubeProxy.DAEMON.ready(moved, node1(moved))))
                .isEmpty();
    }

    @Test
    void aDaemonThatServesNoPageIsNotWaitedFor() {
        assertThat(answers()
                        .judgedBy(scheduler(Sites.of(1, 1)
                                .with("kube_scheduler_extra_args: [--secure-port=0]")
                                .build())))
                .isEmpty();
    }

    @Test
    void onlyTheFailingPartsOfAPageAreQuoted() {
        Recorded page = answers()
                .unknown(
                        "/healthz",
                        "Error from server: (\"[+]ping ok\\n[-]leaderElection failed: reason withheld\\nhealthz check failed\")");

        assertThat(error(page.judgedBy(scheduler(SITE)), "service-unhealthy", "[-]leaderElection failed")
                        .evidence())
                .doesNotContain("ping");
        assertThat(hopeless(page, scheduler(SITE))).isFalse();
    }

    @Test
    void aCertificateOfAnotherAuthorityEndsTheWait() {
        Recorded refused = answers()
                .unknown(
                        "/healthz", "tls: failed to verify certificate: x509: certificate signed by unknown authority");

        assertThat(error(refused.judgedBy(scheduler(SITE)), "service-unhealthy", "x509")
                        .fix())
                .contains("--tls-cert-file");
        assertThat(hopeless(refused, scheduler(SITE))).isTrue();
    }

    @Test
    void aBadStatusAndSilenceAreNoPass() {
        Expectation proxy = KubeProxy.DAEMON.ready(SITE, node1(SITE));

        error(
                answers()
                        .present("/healthz", "HTTP/1.0 503 Service Unavailable\r\n\r\nstale")
                        .judgedBy(proxy),
                "service-unhealthy",
                "503",
                "stale");
        error(
                answers().unknown("/healthz", "nothing accepts connections").judgedBy(proxy),
                "service-unhealthy",
                "nothing accepts");
    }

    @Test
    void containerdMustServeCri() {
        Expectation cri = Containerd.DAEMON.ready(SITE, node1(SITE));
        Recorded broken = answers().present("plugins", "io.containerd.grpc.v1   cri   linux/amd64   error");

        assertThat(answers()
                        .present(
                                "plugins",
                                "io.containerd.snapshotter.v1 zfs linux/amd64 skip\nio.containerd.grpc.v1   cri   linux/amd64   ok")
                        .judgedBy(cri))
                .isEmpty();
        error(broken.judgedBy(cri), "service-unhealthy", "cri linux/amd64 error");
        assertThat(hopeless(broken, cri)).isTrue();
        error(
                answers().present("plugins", "io.containerd.grpc.v1 tasks - ok").judgedBy(cri),
                "service-unhealthy",
                "not loaded");
        error(answers().unknown("plugins", "failed to dial").judgedBy(cri), "service-unhealthy", "failed to dial");
    }
}
