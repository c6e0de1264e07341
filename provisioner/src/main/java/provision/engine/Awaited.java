package provision.engine;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Documents;
import provision.plan.Expectation;
import provision.ssh.Output;

/** The event that a poll has just missed, where one can be waited for on a host. */
final class Awaited {
    private static final Pattern REFUSED = Pattern.compile("nothing accepts connections on ([\\d.]+):(\\d+)");
    private static final Pattern GET =
            Pattern.compile("(/api(?:/v1|s/[^/]+/[^/]+)/(?:namespaces/[^/]+/[^/?]+|nodes))(?:/([^/?]+)|\\?(.+))");

    private Awaited() {}

    /** A probe that returns at that event. */
    static Optional<Probe<?>> after(Expectation expectation, Observations seen) {
        List<Probe<?>> deciding = expectation.probes().stream()
                .filter(probe -> !expectation.evidence().contains(probe))
                .toList();
        Optional<Probe<?>> port = deciding.stream()
                .filter(probe -> !probe.onApi())
                .flatMap(probe -> Stream.ofNullable(seen.outputs().get(probe.script())))
                .flatMap(output -> REFUSED.matcher(output.stderr()).results())
                .findFirst()
                .map(at -> Probe.text(Script.of("await-event", "port", at.group(1), at.group(2))));
        if (port.isPresent() || deciding.isEmpty() || !deciding.stream().allMatch(Probe::onApi)) {
            return port;
        }
        // An owner's status follows its pods', and is asked for last.
        Script last = deciding.get(deciding.size() - 1).script();
        Matcher get = GET.matcher(String.join(" ", last.arguments()).replaceFirst("^get --raw ", ""));
        Output answer = seen.outputs().get(last);
        if (!get.matches() || answer == null || !answer.ok()) {
            return Optional.empty();
        }
        String selector = get.group(2) == null ? get.group(3) : "fieldSelector=metadata.name%3D" + get.group(2);
        String version =
                Documents.parse(answer.stdout()).at("/metadata/resourceVersion").asText();
        return Optional.of(Probe.text(
                        Script.of("await-event", "api", get.group(1) + "?" + selector + "&resourceVersion=" + version))
                .viaApi());
    }
}
