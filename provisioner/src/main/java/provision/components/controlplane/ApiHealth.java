package provision.components.controlplane;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.cluster.Component;
import provision.cluster.Role;
import provision.components.Identities;
import provision.components.ServiceHealth;
import provision.diagnostic.Finding;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Documents;
import provision.kube.Kubectl;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Site;

/** The apiserver's readiness, certificate and place in the {@code kubernetes} Service. */
public final class ApiHealth {
    private ApiHealth() {}

    public static Expectation ready(Site site, Machine host) {
        return ServiceHealth.answers(Component.APISERVER.binary(), readyz(site, host.ip()));
    }

    private static Probe<String> readyz(Site site, String address, String... options) {
        List<String> arguments = Stream.concat(
                        Stream.of(address, Integer.toString(site.network().apiPort()), "/readyz"), Stream.of(options))
                .toList();
        return Probe.text(Script.of("https", arguments));
    }

    /** The last apiserver that serves is not restarted while the others are down, unless it is the only one. */
    public static Expectation anotherServes(Site site, Machine host) {
        Map<String, Probe<String>> others = new TreeMap<>();
        site.addresses(Role.CONTROL_PLANE).forEach((name, address) -> others.put(name, readyz(site, address)));
        others.remove(host.name());
        Probe<String> own = readyz(site, host.ip());
        List<Probe<?>> probes = Stream.<Probe<?>>concat(others.values().stream(), Stream.of(own))
                .toList();
        return Expectation.of("another apiserver to be ready", probes, seen -> {
                    if (others.isEmpty()
                            || seen.get(own).isUnknown()
                            || others.values().stream()
                                    .anyMatch(other -> !seen.get(other).isUnknown())) {
                        return List.of();
                    }
                    return List.of(
                            Finding.error(
                                            "apiserver-last",
                                            "this is the only apiserver that is ready, so it was left as it is")
                                    .seen(others.entrySet().stream()
                                            .map(other -> other.getKey() + ": "
                                                    + seen.get(other.getValue()).reason())
                                            .collect(Collectors.joining("\n")))
                                    .fix(
                                            "bring another one back first, or accept a short outage with --skip-check apiserver-last"));
                })
                .within(Duration.ofSeconds(15));
    }

    /**
     * Asked for a name that it lacks, a Go client lists the names that the served certificate has; likewise for
     * addresses. So two handshakes show them all, with no tool but kubectl. Nothing is sent to the made-up address.
     */
    public static Expectation servesItsNames(Site site, Machine host) {
        List<Probe<String>> handshakes = List.of(
                readyz(site, host.ip(), "--tls-server-name=no.such.name.invalid"),
                readyz(site, host.ip(), "--tls-server-name=0.0.0.0"));
        return Expectation.of("the apiserver to serve its certificate", List.copyOf(handshakes), seen -> {
            String answers =
                    handshakes.stream().map(probe -> seen.get(probe).reason()).collect(Collectors.joining("\n"));
            List<List<String>> lists = Pattern.compile("certificate is valid for (.*), not ")
                    .matcher(answers)
                    .results()
                    .map(list -> List.of(list.group(1).split(", ")))
                    .toList();
            if (lists.size() < handshakes.size()) {
                return List.of(
                        Finding.unknown("certificate-names", "could not read the names in the apiserver's certificate")
                                .seen(answers)
                                .fix("look at it with `openssl s_client -connect " + host.ip() + ":"
                                        + site.network().apiPort() + "`"));
            }
            List<String> served = lists.stream().flatMap(List::stream).toList();
            List<String> missing = Identities.apiserverNames(site, host).stream()
                    .filter(name -> !name.contains(":") && served.stream().noneMatch(each -> covers(each, name)))
                    .toList();
            return missing.isEmpty()
                    ? List.of()
                    : List.of(Finding.error(
                                    "certificate-names",
                                    "the apiserver serves a certificate that lacks some of its names")
                            .seen("missing: " + String.join(", ", missing) + "\nserved: " + String.join(", ", served))
                            .fix(
                                    "issue it anew with the certs stage; a certificate of your own (--tls-cert-file) needs these names too")
                            .then("provision up"));
        });
    }

    /** As TLS clients match: without regard to case, and with a wildcard for one label. */
    private static boolean covers(String served, String name) {
        return served.equalsIgnoreCase(name) || served.equalsIgnoreCase(name.replaceFirst("^[^.]+", "*"));
    }

    /** The addresses that the {@code kubernetes} Service lists. */
    public static Probe<List<String>> endpoints() {
        return Kubectl.get("/apis/discovery.k8s.io/v1/namespaces/default/endpointslices/kubernetes")
                .map(slice -> Documents.elements(slice.path("endpoints"))
                        .map(endpoint -> endpoint.at("/addresses/0").asText())
                        .toList());
    }

    public static Expectation listedInService(Site site, Machine host) {
        Probe<List<String>> slice = endpoints();
        String address = ApiServer.DAEMON.flag(site, host, "advertise-address").orElse(host.accessIp());
        boolean unmaintained =
                ApiServer.DAEMON.flag(site, host, "endpoint-reconciler-type").equals(Optional.of("none"));
        return Expectation.on("the kubernetes Service to list this apiserver", slice, answer -> {
                    List<String> listed = answer.fold(addresses -> addresses, why -> List.of());
                    // Whoever turns the reconciler off may list a load balancer instead.
                    if (listed.contains(address) || (unmaintained && !listed.isEmpty())) {
                        return List.of();
                    }
                    if (answer.isUnknown() && !answer.reason().contains("(NotFound)")) {
                        return List.of(Finding.error(
                                        "apiserver-endpoints", "the kubernetes Service's endpoints could not be read")
                                .seen(answer.reason())
                                .fix("read `" + host.init().logCommand(Component.APISERVER.binary()) + "`"));
                    }
                    return List.of(Finding.error(
                                    "apiserver-endpoints",
                                    "the kubernetes Service does not list this apiserver, so pods cannot reach it")
                            .seen("wanted " + address + "; "
                                    + (answer.isUnknown() ? answer.reason() : "it lists " + listed))
                            .fix(
                                    unmaintained
                                            ? "remove --endpoint-reconciler-type=none from kube_apiserver_extra_args"
                                            : "look for \"endpoint\" in `"
                                                    + host.init().logCommand(Component.APISERVER.binary()) + "`"));
                })
                .within(Duration.ofSeconds(unmaintained ? 0 : 30));
    }
}
