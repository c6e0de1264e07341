package provision.components.node;

import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import provision.cluster.Endpoint;
import provision.cluster.Role;
import provision.components.ServiceHealth;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Check;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Site;

/** A worker can use what lies between it and the apiservers: {@code loadbalancer_apiserver}, or its own HAProxy. */
public final class WayToApi implements Check {
    private static final String VARIABLE = "loadbalancer_apiserver";
    private static final Pattern NO_FOLDER = Pattern.compile("([^/].*)?|.*\\.(ya?ml|json)");

    /** What a Go server says to plain HTTP, which is how a worker, having no TLS client, knows an apiserver. */
    private static final String APISERVER_ANSWER = "Client sent an HTTP request to an HTTPS server";

    @Override
    public List<Probe<?>> probes(Site site, Machine host) {
        Endpoint balancer = site.cluster().loadBalancer();
        return balancer != null && isWorker(host) ? List.of(resolves(balancer)) : List.of();
    }

    /** A load balancer may refuse connections until it has a back end, so beforehand only its name is tried. */
    @Override
    public List<Finding> judge(Site site, Machine host, Observations seen) {
        Endpoint balancer = site.cluster().loadBalancer();
        if (balancer != null && isWorker(host) && seen.get(resolves(balancer)).isAbsent()) {
            return List.of(Finding.error("load-balancer", "the worker cannot resolve the load balancer's name")
                    .seen("`getent ahosts " + balancer.address() + "` finds nothing")
                    .from(site.cluster().origin(VARIABLE))
                    .fix("correct the name, add it to DNS or /etc/hosts, or give the address"));
        }
        if (Haproxy.POD.runsOn(site.cluster(), host.node())
                && NO_FOLDER.matcher(Kubelet.staticPods(site, host)).matches()) {
            return List.of(
                    Finding.error("api-proxy", "the kubelet is given no folder for static pods, which HAProxy needs")
                            .seen("its static pod path is \"" + Kubelet.staticPods(site, host) + "\"")
                            .from(host.node().origin("kubelet_config"))
                            .fix("make staticPodPath (or --pod-manifest-path) an absolute folder, or remove it; or set "
                                    + VARIABLE));
        }
        return List.of();
    }

    public static boolean isWorker(Machine host) {
        return host.node().runsPods() && !host.is(Role.CONTROL_PLANE);
    }

    private static Probe<String> resolves(Endpoint balancer) {
        return Probe.text(Script.of("resolves", balancer.address()));
    }

    /**
     * The worker gets through, and a control-plane host is not shown another's certificate. Either may fail to see an
     * apiserver, since some load balancers refuse their own back ends and others pass on nothing but TLS.
     */
    public static Expectation loadBalancer(Site site, Endpoint balancer) {
        String port = Integer.toString(balancer.port());
        String where = balancer.address() + ":" + port;
        Probe<String> open = Probe.text(Script.of("listens", balancer.address(), port));
        Probe<String> plain = ServiceHealth.http(balancer.address(), port, "/");
        Probe<String> secure =
                Probe.text(Script.of("https", balancer.address(), port, "/api")).viaApi();
        return Expectation.of("the load balancer to lead to an apiserver", List.of(open, plain, secure), seen -> {
                    Observation<String> answer = seen.get(secure);
                    Finding finding;
                    if (seen.get(open).isUnknown()) {
                        finding = Finding.error("load-balancer", "the worker cannot connect to the load balancer")
                                .seen(seen.get(open).reason())
                                .fix("correct its address and port, start it, or let the worker through to it");
                    } else if (answer.reason().contains("x509: certificate is valid for")) {
                        finding = Finding.error(
                                        "load-balancer", "the certificate behind the load balancer lacks its name")
                                .seen(answer.reason())
                                .fix("run `up` on every control-plane host, which issues their certificates anew");
                    } else if (stranger(answer)) {
                        finding = Finding.error(
                                        "load-balancer", "the load balancer does not pass TLS on to this cluster")
                                .seen(answer.reason())
                                .fix("have it forward plain TCP to this cluster's apiservers: clients log in with"
                                        + " certificates, so it must not end TLS itself");
                    } else if (answer.isUnknown() && !seen.get(plain).reason().contains(APISERVER_ANSWER)) {
                        finding = Finding.error("load-balancer", "the load balancer leads to no apiserver")
                                .seen(where + " accepts connections; a control-plane host gets: " + answer.reason())
                                .fix("give it these back ends, on TCP port "
                                        + site.network().apiPort() + ": "
                                        + String.join(
                                                ", ",
                                                site.addresses(Role.CONTROL_PLANE)
                                                        .values()));
                    } else {
                        return List.of();
                    }
                    return List.of(finding.from(site.cluster().origin(VARIABLE)));
                })
                .within(Duration.ofSeconds(60))
                .givingUpWhen(seen -> stranger(seen.get(secure)));
    }

    private static boolean stranger(Observation<String> answer) {
        return answer.reason()
                .matches(
                        "(?s).*(x509: |must be logged in|provide credentials|HTTP response to HTTPS|tls: first record).*");
    }
}
