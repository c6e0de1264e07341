package provision.artifacts.download;

import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import provision.cluster.ContainerRuntime;

/** What the inventory gives the nodes for a registry, for our own requests to it. */
record Credentials(List<ContainerRuntime> runtimes) {
    static final Credentials NONE = new Credentials(List.of());

    /** As USER:PASSWORD. */
    Optional<String> login(URI url) {
        return logins(url)
                .filter(login -> !login.user().isEmpty())
                .map(login -> login.user() + ":" + login.password().reveal())
                .findFirst();
    }

    ContainerRuntime.Tls tls(URI url) {
        return Stream.concat(
                        mirrors().filter(mirror -> is(mirror.host(), url)).map(ContainerRuntime.Mirror::tls),
                        logins(url).map(ContainerRuntime.Login::tls))
                .filter(tls -> !tls.equals(ContainerRuntime.Tls.USUAL))
                .findFirst()
                .orElse(ContainerRuntime.Tls.USUAL);
    }

    Stream<ContainerRuntime.Mirror> mirrors() {
        return runtimes.stream()
                .flatMap(runtime -> runtime.registries().stream())
                .flatMap(registry -> registry.mirrors().stream());
    }

    private Stream<ContainerRuntime.Login> logins(URI url) {
        return runtimes.stream().flatMap(runtime -> runtime.logins().stream()).filter(login -> is(login.host(), url));
    }

    private static boolean is(String host, URI url) {
        return host.replaceFirst(":443$", "")
                .equalsIgnoreCase(
                        url.getHost() + (url.getPort() < 0 || url.getPort() == 443 ? "" : ":" + url.getPort()));
    }
}
