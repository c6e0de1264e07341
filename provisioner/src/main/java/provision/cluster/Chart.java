package provision.cluster;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.inventory.Scope;
import provision.inventory.Value;
import provision.inventory.YamlFile;
import provision.kube.Documents;

/**
 * One of the charts that the inventory lists.
 *
 * @param name that of the release
 * @param chart its name in the repository, or an {@code oci://} address; "" for one on this machine
 * @param repository a URL, or ""
 * @param path the folder or archive of one on this machine
 * @param values where a null takes one of the chart's own away
 */
public record Chart(
        String name,
        String namespace,
        String chart,
        String repository,
        @Nullable Path path,
        String version,
        Map<String, Object> values,
        boolean deliverImages,
        Origin origin) {
    private static final Pattern LABEL = Pattern.compile("[a-z0-9]([-a-z0-9]{0,51}[a-z0-9])?");
    private static final Pattern EXACT = Pattern.compile("v?\\d+\\.\\d+\\.\\d+([-+][\\w.+-]+)?");
    private static final String NAME = "a name of up to 53 lower-case letters, digits and hyphens";

    /** Where {@code artifacts_dir} and bundles hold one from a repository. */
    public String archive() {
        return "charts/" + chart.substring(chart.lastIndexOf('/') + 1) + "-" + version + ".tgz";
    }

    /** Findings show it, so it leaves out the values and any login. */
    @Override
    public String toString() {
        return name;
    }

    /** Throws one failure with the first mistake of each entry. */
    static List<Chart> readAll(Setting list, Scope scope) {
        Map<String, Chart> charts = new LinkedHashMap<>();
        List<Finding> mistakes = new ArrayList<>();
        for (Setting item : list.items()) {
            try {
                String name = item.require("name").matching(LABEL, NAME);
                Setting entry = new Setting("charts[" + name + "]", item.value(), item.origin(), item.concealed());
                if (charts.put(name, read(name, entry, scope)) != null) {
                    throw entry.require("name").invalid("another for each chart");
                }
            } catch (Failure failure) {
                mistakes.addAll(failure.findings());
            }
        }
        if (!mistakes.isEmpty()) {
            throw new Failure(mistakes);
        }
        return List.copyOf(charts.values());
    }

    private static Chart read(String name, Setting entry, Scope scope) {
        scope.conceal(entry.value());
        entry.allowOnly(
                "name",
                "namespace",
                "repository",
                "chart",
                "path",
                "version",
                "values",
                "values_files",
                "deliver_images");
        Optional<Setting> path = entry.find("path");
        String chart = entry.find("chart").map(Setting::text).orElse(path.isEmpty() ? name : "");
        String repository = entry.find("repository").map(Chart::repository).orElse("");
        if (repository.startsWith("oci://")) {
            chart = repository.endsWith("/" + chart) ? repository : repository + "/" + chart;
            repository = "";
        }
        if (path.isPresent() ? !(chart + repository).isEmpty() : repository.isEmpty() != chart.startsWith("oci://")) {
            throw entry.invalid("a chart with either a repository or a path");
        }
        if (path.isPresent() && !Files.exists(path.get().localPath())) {
            throw new Failure(Finding.error("file-unreadable", "the path of the chart " + name + " leads nowhere")
                    .seen(path.get().localPath() + " does not exist")
                    .from(path.get().origin())
                    .fix("fix the path; a relative one starts at the folder of the file that names it"));
        }
        Map<String, Object> values = Map.of();
        for (Setting file : entry.find("values_files").map(Setting::items).orElse(List.of())) {
            Value content = YamlFile.parse(
                    file.localPath().toString(), scope.file(file.localPath()).text());
            scope.conceal(content);
            values = Documents.merge(
                    values, new Setting("the values of " + name, content, content.origin(), false).helmValues());
        }
        return new Chart(
                name,
                entry.find("namespace")
                        .map(given -> given.matching(LABEL, NAME))
                        .orElse("default"),
                chart,
                repository,
                path.map(Setting::localPath).orElse(null),
                (path.isEmpty() ? Optional.of(entry.require("version")) : entry.find("version"))
                        .map(version -> version.matching(EXACT, "one exact version, such as 1.2.3"))
                        .orElse(""),
                Documents.merge(
                        values, entry.find("values").map(Setting::helmValues).orElse(Map.of())),
                entry.find("deliver_images").map(Setting::bool).orElse(true),
                entry.origin());
    }

    private static String repository(Setting setting) {
        String text = setting.text().strip().replaceFirst("/+$", "");
        return text.startsWith("oci://") ? text : Downloads.url(setting, text).toString();
    }
}
