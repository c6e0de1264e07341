package provision.renewal;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import provision.cluster.Component;
import provision.components.Daemons;
import provision.components.Ports;
import provision.diagnostic.Finding;
import provision.host.FileState;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Layout;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Site;
import provision.plan.Work;

/** Where a daemon serves which certificate, and the handshake that shows it to be the one in its file. */
record Served(String certificate, String address, String port, String serverName) {
    private static final String LOOPBACK = "127.0.0.1";

    /** Nothing for a daemon that serves no certificate of ours. */
    static Work check(Site site, Machine host, Component component) {
        return of(site, host, component)
                .map(served -> served.check(host, component))
                .orElse(Work.NONE);
    }

    private static Optional<Served> of(Site site, Machine host, Component component) {
        Map<String, Object> kubelet = host.node().kubeletConfig();
        boolean usersOwn = host.node().extraFlags(component).stream()
                .anyMatch(flag -> Set.of("tls-cert-file", "cert-file", "rotate-server-certificates")
                        .contains(flag.name()));
        if (usersOwn
                || (component == Component.KUBELET
                        && (kubelet.containsKey("tlsCertFile")
                                || Boolean.TRUE.equals(kubelet.get("serverTLSBootstrap"))))) {
            return Optional.empty();
        }
        Served served =
                switch (component) {
                    case ETCD -> new Served("etcd/server", LOOPBACK, Integer.toString(Ports.ETCD_CLIENT), "");
                    case APISERVER ->
                        new Served("apiserver", host.ip(), Integer.toString(Ports.APISERVER), "kubernetes");
                    case CONTROLLER_MANAGER -> local(site, host, component, Ports.CONTROLLER_MANAGER);
                    case SCHEDULER -> local(site, host, component, Ports.SCHEDULER);
                    case KUBELET ->
                        new Served(
                                "kubelet",
                                host.accessIp(),
                                Daemons.flag(site, host, component, "port")
                                        .orElse(String.valueOf(kubelet.getOrDefault("port", Ports.KUBELET))),
                                host.ip());
                    case KUBE_PROXY, FLANNELD -> null;
                };
        return Optional.ofNullable(served).filter(place -> !place.port.equals("0"));
    }

    private static Served local(Site site, Machine host, Component component, int usualPort) {
        return new Served(
                component.binary(),
                Daemons.flag(site, host, component, "bind-address")
                        .filter(bound -> !bound.isEmpty() && !bound.equals("0.0.0.0") && !bound.contains(":"))
                        .orElse(LOOPBACK),
                Daemons.flag(site, host, component, "secure-port").orElse(Integer.toString(usualPort)),
                "localhost");
    }

    private Work check(Machine host, Component component) {
        String path = Layout.certificate(certificate);
        Probe<FileState> file = FileState.withContent(path);
        return Work.NONE.then("see " + component.binary() + " serve " + path, file, seen -> {
            String pem =
                    seen.known(file, path).map(held -> held.content().reveal()).orElse("");
            Probe<String> handshake = Probe.text(Script.of(
                    "served-certificate",
                    component == Component.ETCD ? "etcdctl" : "kubectl",
                    address,
                    port,
                    pem,
                    serverName));
            // A worker has no kubectl.
            return Work.NONE.expect(
                    expectation(host, component, component == Component.KUBELET ? handshake.viaApi() : handshake));
        });
    }

    private Expectation expectation(Machine host, Component component, Probe<String> handshake) {
        String name = component.binary();
        return Expectation.of(
                        name + " to serve its new certificate",
                        List.of(handshake),
                        seen -> seen.get(handshake).value().isPresent()
                                ? List.of()
                                : List.of(Finding.error(
                                                "certificate-not-served",
                                                name + " is not seen to serve its new certificate")
                                        .seen("a client that trusts only " + Layout.certificate(certificate) + " asked "
                                                + address + ":" + port + ": "
                                                + seen.get(handshake).reason())
                                        .fix("see which certificate its definition names (`"
                                                + host.init().overridesCommand(name)
                                                + "`), and that nothing else answers on that port")))
                .within(Duration.ofSeconds(30));
    }
}
