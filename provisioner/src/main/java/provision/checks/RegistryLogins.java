package provision.checks;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import provision.artifacts.download.TestLogin;
import provision.cluster.ContainerRuntime;
import provision.cluster.Node;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/** Each registry of {@code containerd_registry_auth} takes its login, and the nodes can connect to it. */
final class RegistryLogins implements Check {
    private static Stream<ContainerRuntime.Login> direct(Machine host) {
        return host.node().runsPods() && host.node().proxyEnvironment().isEmpty()
                ? host.node().runtime().logins().stream()
                : Stream.empty();
    }

    private static Probe<String> connects(Machine host, ContainerRuntime.Login login) {
        boolean plain = host.node().runtime().registries().stream()
                .flatMap(registry -> registry.mirrors().stream())
                .anyMatch(mirror ->
                        mirror.url().startsWith("http://") && mirror.host().equals(login.host()));
        return Probe.text(Script.of(
                "listens",
                (login.host().contains(":") ? login.host() : login.host() + (plain ? ":80" : ":443")).split(":", 2)));
    }

    @Override
    public List<Probe<?>> probes(Site site, Machine host) {
        return direct(host).<Probe<?>>map(login -> connects(host, login)).toList();
    }

    @Override
    public List<Finding> judge(Site site, Machine host, Observations seen) {
        return direct(host)
                .filter(login -> !seen.get(connects(host, login)).isPresent())
                .map(login -> Finding.warning("registry-unreachable", "the node cannot connect to " + login.host())
                        .seen(seen.get(connects(host, login)).reason())
                        .from(login.origin())
                        .fix("correct the registry's name and port, or let the node resolve and reach it"))
                .toList();
    }

    /** Once for each login, since a registry may lock an account after a few wrong passwords. */
    @Override
    public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
        Map<ContainerRuntime.Login, ContainerRuntime> logins = new LinkedHashMap<>();
        site.targeted().stream()
                .map(Machine::node)
                .filter(Node::runsPods)
                .map(Node::runtime)
                .forEach(runtime -> runtime.logins().forEach(login -> logins.putIfAbsent(login, runtime)));
        return logins.entrySet().parallelStream()
                .flatMap(each -> TestLogin.at(each.getKey(), each.getValue(), System.getenv()).stream())
                .toList();
    }
}
