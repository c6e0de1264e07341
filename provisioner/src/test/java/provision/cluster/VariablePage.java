package provision.cluster;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.yaml.snakeyaml.Yaml;
import provision.artifacts.Releases;
import provision.io.JarText;

/** Renders one file of the variable table as its reference page. */
record VariablePage(String file, String head) {
    private static final String GENERATED = """

            <!-- The tables and their text are generated from resources/provision/%s. After a change there, run
                 mvn test -Dtest=VariableTableTest -Dupdate.docs=true -->
            """;

    static final VariablePage OURS = new VariablePage("variables.yaml", """
            # Variables

            These are provision's own variables, and [Kubespray's](kubespray.md) are read too. [Inventory](inventory.md) says
            where to set them, and which place wins. An empty value counts as unset.
            """);

    static final VariablePage ADD_ONS = new VariablePage("add-on-variables.yaml", """
        # Add-ons' variables

        A setting counts only while its add-on is on. One that asks for something is not delivered: it is the error
        `setting-unsupported` where traffic or data depend on it, and a warning otherwise. `provision explain NAME` says which.

        """);

    static final VariablePage KUBESPRAYS = new VariablePage("kubespray.yaml", """
            # Kubespray's variables

            Every variable in the sample inventory and the manual of Kubespray v2.31.0 has a row, here, among
            [provision's own](variables.md) or among [the add-ons'](add-on-variables.md). `provision explain NAME` prints it.

            The defaults are Kubespray's. They fill in what a switch needs, as the four amounts of `kube_reserved`. Otherwise
            a variable that you leave unset leaves the daemon with provision's setting or its own. A flag in an `*_extra_args`
            wins over the variable for it, except that feature gates, admission plugins and `runtime-config` add up.
            """);

    String render() {
        StringBuilder page = new StringBuilder(head + GENERATED.formatted(file));
        new Yaml().<Map<String, Map<?, ?>>>load(JarText.read(file)).forEach((title, section) -> {
            page.append(
                    "\n## " + title + "\n" + (section.containsKey("intro") ? "\n" + section.get("intro") + "\n" : ""));
            Collection<List<Row>> entries = VariableTable.ROWS.stream()
                    .filter(row -> row.section().equals(title))
                    .collect(Collectors.groupingBy(Row::title, LinkedHashMap::new, Collectors.toList()))
                    .values();
            Row first = entries.iterator().next().get(0);
            String last = first.has("asks") ? "Instead" : first.has("ignored") ? "" : "Default";
            page.append(
                    last.isEmpty()
                            ? "\n| Variables | Why |\n|---|---|\n"
                            : "\n| Variable | Meaning | " + last + " |\n|---|---|---|\n");
            entries.forEach(rows -> page.append(line(rows, last)));
        });
        return page.toString();
    }

    private static String line(List<Row> rows, String last) {
        Row row = rows.get(0);
        List<String> names = rows.stream()
                .flatMap(each -> each.spellings().stream())
                .map(name -> "`" + name + "`")
                .toList();
        String shown = names.size() > 12
                ? row.title() + ": " + String.join(", ", names.subList(0, 3)) + " and " + (names.size() - 3) + " more"
                : String.join(", ", names);
        String usual = Releases.builtIn().all().stream()
                .filter(release -> release.variable().equals(row.name()))
                .map(release -> "`" + release.version() + "`")
                .findFirst()
                .orElse(rows.stream().map(Row::whenUnset).distinct().collect(Collectors.joining(", ")));
        return Stream.of(shown, row.meaning(), last.equals("Instead") ? row.fix() : usual)
                .limit(last.isEmpty() ? 2 : 3)
                .map(cell -> cell.replace("|", "\\|"))
                .collect(Collectors.joining(" | ", "| ", " |\n"));
    }
}
