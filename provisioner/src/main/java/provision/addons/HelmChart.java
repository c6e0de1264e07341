package provision.addons;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import provision.artifacts.Answer;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.diagnostic.Spelling;
import provision.inventory.YamlFile;
import provision.kube.Documents;

/** A chart on the controller, which Helm turns into objects. */
record HelmChart(Renderer renderer, String release, Path path, Origin origin) {
    /** Far from UTC, so that a template which prints the time differs between two renderings. */
    private static final String OTHER_ZONE = "Etc/GMT-14";

    /** It is rendered twice. What then differs is made up anew each time, such as a password or a certificate. */
    List<Manifest> render(String namespace, Map<String, Object> values) throws InterruptedException {
        List<Manifest> first = template(namespace, values, "UTC");
        List<Manifest> second = template(namespace, values, OTHER_ZONE);
        List<Manifest> objects = new ArrayList<>();
        for (Manifest object : first) {
            Manifest twin = second.stream()
                    .filter(other -> other.identity().equals(object.identity()))
                    .findFirst()
                    .orElseThrow(() -> invalid(
                            "gives an object a new name each time",
                            object.title(),
                            "set the value that fixes this name"));
            objects.add(object.generating(twin));
        }
        return objects;
    }

    private List<Manifest> template(String namespace, Map<String, Object> values, String zone)
            throws InterruptedException {
        String text = helm(
                Documents.json(values),
                zone,
                "template",
                release,
                "--namespace=" + namespace,
                "--include-crds",
                "--skip-tests",
                "--kube-version=" + renderer.kubeVersion(),
                "--values=-");
        try {
            return Manifests.parse(YamlFile.parseRendered("the output of helm template", text)).stream()
                    .map(object -> new Manifest(object.object(), origin).within(namespace))
                    .filter(object -> object.hooks().isEmpty()
                            || object.hooks().stream().anyMatch(hook -> hook.matches(".*-(install|upgrade)")))
                    .toList();
        } catch (Failure failure) {
            Finding fault = failure.findings().get(0);
            throw invalid(
                    "renders something that is no object",
                    fault.message() + "\n" + fault.evidence(),
                    "correct its values or its templates");
        }
    }

    /** Helm passes over a value that no template reads. */
    void review(String version, Map<?, ?> values) throws InterruptedException {
        if (!version.isEmpty()) {
            String held = Documents.fromYaml(helm("", "UTC", "show", "chart"))
                    .map(chart -> String.valueOf(chart.get("version")))
                    .orElse("");
            if (!held.replaceFirst("^v", "").equals(version.replaceFirst("^v", ""))) {
                throw invalid(
                        "has another version than the inventory gives",
                        path + " is " + held + ", not " + version,
                        "change one of the two");
            }
        }
        if (!values.isEmpty()) {
            nearMisses(
                    "",
                    values,
                    Documents.fromYaml(helm("", "UTC", "show", "values")).orElse(Map.of()));
        }
    }

    private void nearMisses(String above, Map<?, ?> values, Map<?, ?> known) {
        values.forEach((key, value) -> {
            if (known.get(key) instanceof Map<?, ?> defaults && value instanceof Map<?, ?> given) {
                nearMisses(above + key + ".", given, defaults);
            } else if (!known.containsKey(key)) {
                Spelling.nearest(
                                key.toString(),
                                known.keySet().stream().map(String::valueOf).toList())
                        .ifPresent(meant -> renderer.remarks()
                                .accept(Finding.warning(
                                                "chart-value",
                                                "the chart " + release + " lists no value " + above + key)
                                        .seen("it has " + above + meant)
                                        .from(origin)
                                        .fix("rename it to " + meant + ", unless the chart reads it all the same")));
            }
        });
    }

    private String helm(String input, String zone, String... words) throws InterruptedException {
        Answer answer = renderer.helm()
                .run(
                        Stream.concat(
                                        Stream.of(words),
                                        Stream.of(path.toAbsolutePath().toString()))
                                .toList(),
                        input,
                        Map.of("TZ", zone));
        if (answer.status() != 0) {
            throw invalid(
                    "cannot be rendered",
                    answer.text().replaceFirst("(?s)\\s*Use --debug.*", "").strip(),
                    "correct what Helm names, in the values or in the chart");
        }
        return answer.text();
    }

    private Failure invalid(String what, String seen, String fix) {
        return new Failure(Finding.error("chart-invalid", "the chart " + release + " " + what)
                .seen(seen.strip())
                .from(origin)
                .fix(fix));
    }
}
