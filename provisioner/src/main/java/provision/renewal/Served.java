package provision.renewal;

import java.time.Duration;
import java.util.List;
import provision.components.Daemon;
import provision.diagnostic.Finding;
import provision.host.FileState;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Layout;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Site;
import provision.plan.Work;

/** The handshake which shows that a daemon serves the certificate in its file. */
public record Served(String daemon, Daemon.Serving at, Machine host) {

    /** Nothing for a daemon that serves no certificate of ours. */
    public static Work check(Site site, Machine host, Daemon daemon) {
        return daemon.serving(site, host)
                .map(at -> new Served(daemon.name(), at, host).check())
                .orElse(Work.NONE);
    }

    private Work check() {
        String path = Layout.certificate(at.certificate());
        Probe<FileState> file = FileState.withContent(path);
        return Work.NONE.then("see " + daemon + " serve " + path, file, seen -> {
            String pem =
                    seen.known(file, path).map(held -> held.content().reveal()).orElse("");
            Probe<String> handshake = Probe.text(
                    Script.of("served-certificate", at.client(), at.address(), at.port(), pem, at.serverName()));
            return Work.NONE.expect(expectation(path, at.fromApiHost() ? handshake.viaApi() : handshake));
        });
    }

    private Expectation expectation(String path, Probe<String> handshake) {
        return Expectation.of(
                        daemon + " to serve its new certificate",
                        List.of(handshake),
                        seen -> seen.get(handshake).isPresent()
                                ? List.of()
                                : List.of(
                                        Finding.error(
                                                        "certificate-not-served",
                                                        daemon + " is not seen to serve its new certificate")
                                                .seen("a client that trusts only " + path + " asked " + at.address()
                                                        + ":"
                                                        + at.port() + ": "
                                                        + seen.get(handshake).reason())
                                                .fix(
                                                        "see which certificate its definition names (`"
                                                                + host.init().overridesCommand(daemon)
                                                                + "`), and that nothing else has that port; if the inventory moved it, run `up` first")))
                .within(Duration.ofSeconds(30));
    }
}
