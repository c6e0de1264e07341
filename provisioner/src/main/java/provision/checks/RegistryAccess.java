package provision.checks;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import provision.cluster.ContainerRuntime;
import provision.components.node.Containerd;
import provision.diagnostic.Finding;
import provision.host.Fields;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Expectation;
import provision.plan.Machine;

/** A node's way to its registries, tried with containerd's own mirrors and proxy. */
public final class RegistryAccess {
    /** What containerd holds: see node-images.sh. */
    public static final Probe<Fields> IMAGES = Probe.fields(Script.of("node-images"));

    private static final String ID = "registry-unreachable";
    private static final Pattern PROXY = Pattern.compile("(?:(\\w+)://)?(?:.*@)?([^/:@]+)(?::(\\d{1,5}))?/?");

    private RegistryAccess() {}

    /** An image of each registry that has a mirror, or that a container on the node came from. */
    public static List<String> samples(Machine host, Fields images) {
        List<String> pulled = images.all("pulled");
        return Stream.concat(
                        host.node().runtime().registries().stream()
                                .map(ContainerRuntime.Registry::prefix)
                                .filter(prefix -> !prefix.equals("_default")),
                        images.all("used").stream().filter(pulled::contains).map(RegistryAccess::registry))
                .distinct()
                .map(registry -> pulled.stream()
                        .filter(image -> registry(image).equals(registry))
                        .findFirst()
                        .orElse(registry + "/provision/no-such-image:latest"))
                .toList();
    }

    private static String registry(String image) {
        return image.split("/", 2)[0];
    }

    /** Present with "found", or with "answered" and how a registry said no. */
    public static Probe<String> ask(String image) {
        return Probe.text(Script.of("registry", Containerd.REGISTRIES, image));
    }

    /** The registry answers, and has the image if that was found before. */
    public static Expectation reaches(String image, boolean found) {
        return Expectation.on(
                        "the node to reach " + registry(image),
                        ask(image),
                        answer -> answer.is(said -> !found || said.equals("found"))
                                ? List.of()
                                : List.of(Finding.error(ID, "the node can no longer pull from " + registry(image))
                                        .seen(answer.fold(said -> said, why -> why))
                                        .fix(
                                                "correct the proxy, no_proxy or the mirrors; if that registry is meant to go, add --skip-check "
                                                        + ID)))
                .within(Duration.ofSeconds(10));
    }

    /** The proxies of the inventory, each as "address:port", by their variables. */
    public static Map<String, String> proxies(Map<String, String> environment) {
        Map<String, String> proxies = new TreeMap<>();
        Stream.of("HTTP_PROXY", "HTTPS_PROXY").forEach(name -> {
            Matcher url = PROXY.matcher(environment.getOrDefault(name, ""));
            if (url.matches()) {
                String usual = url.group(1) == null || url.group(1).equals("http")
                        ? "80"
                        : url.group(1).equals("https") ? "443" : "1080";
                proxies.put(
                        name.toLowerCase(Locale.ROOT),
                        url.group(2) + ":" + Objects.requireNonNullElse(url.group(3), usual));
            }
        });
        return proxies;
    }

    public static Expectation proxyListens(Machine host, String variable, String proxy) {
        return Expectation.on(
                        "the proxy to accept a connection",
                        Probe.text(Script.of("listens", proxy.split(":", 2))),
                        answer -> answer.isPresent()
                                ? List.of()
                                : List.of(Finding.error(
                                                ID,
                                                "the node cannot connect to the new proxy, so no image could be pulled")
                                        .seen(answer.reason())
                                        .from(host.node().origin(variable))
                                        .fix("correct the address and port in " + variable)))
                .within(Duration.ofSeconds(5));
    }
}
