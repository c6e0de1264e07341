package provision.checks.flags;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import provision.artifacts.Answer;
import provision.cluster.ContainerRuntime;
import provision.components.node.Containerd;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.diagnostic.Severity;
import provision.host.Observations;
import provision.host.Probe;
import provision.kube.Documents;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/** Has containerd's settings judged by the very binary, which left to itself would ignore a key that it does not know. */
public final class ContainerdConfig implements Check {
    private static final String ID = "containerd-config";

    private static JsonNode runtimes(Machine host) {
        return Documents.tree(host.node().runtime().configuration())
                .path("plugins")
                .path(ContainerRuntime.CRI)
                .path("containerd");
    }

    /** By the name of their runtime, those that we do not install. */
    private static Map<String, String> programs(Machine host) {
        Map<String, String> programs = new TreeMap<>();
        runtimes(host)
                .path("runtimes")
                .properties()
                .forEach(each -> programs.put(
                        each.getKey(), each.getValue().at("/options/BinaryName").asText()));
        programs.values()
                .removeIf(path -> !host.node().runsPods() || !path.startsWith("/") || path.equals(host.binary("runc")));
        return programs;
    }

    @Override
    public List<Probe<?>> probes(Site site, Machine host) {
        return programs(host).values().stream().<Probe<?>>map(Probe::exists).toList();
    }

    @Override
    public List<Finding> judge(Site site, Machine host, Observations seen) {
        String usual = runtimes(host).path("default_runtime_name").asText("runc");
        return programs(host).entrySet().stream()
                .filter(program -> seen.get(Probe.exists(program.getValue())).isAbsent())
                .map(program -> Finding.of(
                                ID,
                                program.getKey().equals(usual) ? Severity.ERROR : Severity.WARNING,
                                "the program of the runtime " + program.getKey()
                                        + " is not on the host, so its pods would not start")
                        .seen(program.getValue() + " does not exist")
                        .from(origin(host))
                        .fix("install it, correct its BinaryName, or set that runtime only for the hosts that have it"))
                .toList();
    }

    private static @Nullable Origin origin(Machine host) {
        return Stream.of(
                        "containerd_config",
                        "containerd_extra_args",
                        "containerd_extra_runtime_args",
                        "containerd_additional_runtimes",
                        "containerd_default_runtime")
                .map(host.node()::origin)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    @Override
    public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
        Map<List<Object>, List<Finding>> verdicts = new HashMap<>();
        return site.targeted().stream()
                .filter(host -> host.node().runsPods()
                        && !(host.node().runtime().configuration().isEmpty()
                                && host.node().runtime().logins().isEmpty()))
                .filter(host ->
                        site.artifacts().image("pause", host.facts().arch()).isPresent())
                .flatMap(host -> verdicts
                        .computeIfAbsent(
                                List.of(host.facts().arch(), host.node().runtime()), key -> review(site, host))
                        .stream()
                        .map(finding -> finding.on(host.name())))
                .toList();
    }

    private static List<Finding> review(Site site, Machine host) {
        Origin origin = origin(host);
        JsonNode given = Documents.tree(host.node().runtime().configuration());
        JsonNode cri = runtimes(host);
        String usual = cri.path("default_runtime_name").asText("runc");
        if (!usual.equals("runc") && !cri.path("runtimes").has(usual)) {
            return List.of(Finding.error(ID, "the default runtime " + usual + " is not defined")
                    .from(origin)
                    .fix("define it in containerd_additional_runtimes"));
        }
        return site
                .binary(Containerd.NAME, host)
                .flatMap(binary -> Trials.withFile(
                        ID, binary, Containerd.text(site, host), file -> List.of("--config", file, "config", "dump")))
                .flatMap(answer -> judge(given, answer).or(() -> droppedLogins(host, answer)))
                .map(finding -> finding.from(origin))
                .stream()
                .toList();
    }

    private static Optional<Finding> judge(JsonNode given, Answer dump) {
        if (dump.status() != 0) {
            return Optional.of(Finding.error(ID, "containerd refuses its configuration")
                    .seen(dump.text().strip().lines().reduce("", (earlier, later) -> later))
                    .fix("correct or remove that setting"));
        }
        String known =
                dump.text().lines().filter(line -> !line.startsWith("time=")).collect(Collectors.joining("\n"));
        List<String> unknown = leaves(given)
                .filter(key -> !Pattern.compile("(?m)^\\s*['\"]?" + Pattern.quote(key) + "['\"]? =|^\\s*\\[\\[.*\\."
                                + Pattern.quote(key))
                        .matcher(known)
                        .find())
                .distinct()
                .toList();
        return unknown.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        Finding.error(ID, "containerd does not know keys of its configuration, and would ignore them")
                                .seen(String.join(", ", unknown))
                                .fix("correct or remove them; `containerd config default` prints the keys"));
    }

    /** Upstream has announced that it will stop reading them. */
    private static Optional<Finding> droppedLogins(Machine host, Answer dump) {
        return host.node().runtime().logins().stream()
                .filter(login -> !login.user().isEmpty() && !dump.text().contains("username = "))
                .findFirst()
                .map(login -> Finding.error(ID, "this containerd takes no registry passwords")
                        .seen("its configuration has no place for that of " + login.host())
                        .fix("keep an earlier containerd, or give the pods imagePullSecrets"));
    }

    private static Stream<String> leaves(JsonNode table) {
        return table.properties().stream()
                .flatMap(entry -> entry.getValue().isObject() ? leaves(entry.getValue()) : Stream.of(entry.getKey()));
    }
}
