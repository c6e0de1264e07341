package provision.checks;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import provision.cluster.Component;
import provision.components.Daemons;
import provision.components.Haproxy;
import provision.components.Ports;
import provision.plan.Machine;
import provision.plan.Site;

/** The sockets that our services will open on a host, after the inventory's flags and settings. */
final class Bindings {
    static final String ANY = "0.0.0.0";
    private static final String LOOPBACK = "127.0.0.1";
    private static final Pattern ENDPOINT = Pattern.compile("(?:https?://)?(\\[.*]|[^:/]*)(?::(\\d{1,5}))?/?");

    record Binding(String service, String protocol, String address, int port) {}

    private final Site site;
    private final Machine host;

    private Bindings(Site site, Machine host) {
        this.site = site;
        this.host = host;
    }

    static List<Binding> of(Site site, Machine host) {
        Stream<Binding> proxy = Stream.of(Haproxy.PORT, Haproxy.STATUS_PORT)
                .filter(port -> Haproxy.runsOn(site.cluster(), host.node()))
                .map(port -> new Binding(Haproxy.NAME, "tcp", LOOPBACK, port));
        // Port 0 turns a listener off.
        return Stream.concat(Daemons.on(site, host).stream().flatMap(new Bindings(site, host)::of), proxy)
                .filter(binding -> binding.port() > 0)
                .toList();
    }

    private Stream<Binding> of(Component daemon) {
        return switch (daemon) {
            case ETCD ->
                Stream.of("listen-client-urls", "listen-client-http-urls", "listen-peer-urls", "listen-metrics-urls")
                        .flatMap(name -> Stream.of(flag(daemon, name, "").split(",")))
                        .flatMap(url -> tcp(daemon, url, 0));
            case APISERVER -> secure(daemon, Ports.APISERVER);
            case CONTROLLER_MANAGER -> secure(daemon, Ports.CONTROLLER_MANAGER);
            case SCHEDULER -> secure(daemon, Ports.SCHEDULER);
            case KUBELET -> {
                String address = kubelet("address", "address", ANY);
                yield Stream.of(
                                address + ":" + kubelet("port", "port", Ports.KUBELET),
                                address + ":" + kubelet("read-only-port", "readOnlyPort", 0),
                                kubelet("healthz-bind-address", "healthzBindAddress", LOOPBACK) + ":"
                                        + kubelet("healthz-port", "healthzPort", Ports.KUBELET_HEALTH))
                        .flatMap(endpoint -> tcp(daemon, endpoint, 0));
            }
            case KUBE_PROXY ->
                Stream.concat(
                        tcp(daemon, flag(daemon, "healthz-bind-address", ANY), Ports.KUBE_PROXY_HEALTH),
                        tcp(daemon, flag(daemon, "metrics-bind-address", LOOPBACK), Ports.KUBE_PROXY_METRICS));
            case FLANNELD ->
                Stream.concat(
                        tcp(daemon, flag(daemon, "healthz-ip", ANY) + ":" + flag(daemon, "healthz-port", 0), 0),
                        Stream.of(new Binding(daemon.binary(), "udp", ANY, Ports.VXLAN))
                                .filter(overlay ->
                                        site.network().flannelBackend().equals("vxlan")));
        };
    }

    private Stream<Binding> secure(Component daemon, int port) {
        return tcp(daemon, flag(daemon, "bind-address", ANY) + ":" + flag(daemon, "secure-port", port), 0);
    }

    private String kubelet(String flag, String key, Object otherwise) {
        return flag(Component.KUBELET, flag, host.node().kubeletConfig().getOrDefault(key, otherwise));
    }

    private String flag(Component daemon, String name, @Nullable Object otherwise) {
        return Daemons.flag(site, host, daemon, name).orElse(String.valueOf(otherwise));
    }

    /** Nothing for a malformed value, which is the flag check's to report. */
    private static Stream<Binding> tcp(Component daemon, String endpoint, int usualPort) {
        Matcher parts = ENDPOINT.matcher(endpoint.replaceFirst("^(::|\\[::])(?=:|$)", ANY));
        if (endpoint.isEmpty() || !parts.matches()) {
            return Stream.empty();
        }
        String address = parts.group(1).isEmpty() ? ANY : parts.group(1).replace("localhost", LOOPBACK);
        int port = parts.group(2) == null ? usualPort : Integer.parseInt(parts.group(2));
        return Stream.of(new Binding(daemon.binary(), "tcp", address, port));
    }
}
