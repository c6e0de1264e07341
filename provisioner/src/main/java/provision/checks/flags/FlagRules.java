package provision.checks.flags;

import java.io.StringReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import provision.cluster.Component;
import provision.cluster.Flag;
import provision.io.JarText;

/** What is known of flags without asking a binary. The file is read when this class is first used. */
final class FlagRules {
    private static final List<FlagRule> ENTRIES = load();

    private FlagRules() {}

    static List<FlagRule> history() {
        return ENTRIES.stream().filter(FlagRules::isHistory).toList();
    }

    static List<FlagRule> constraints() {
        return ENTRIES.stream()
                .filter(rule -> !isHistory(rule) && rule.text("running").isEmpty())
                .toList();
    }

    /** What a change to a flag does to a daemon that has been running. */
    static List<FlagRule> whileRunning() {
        return ENTRIES.stream().filter(rule -> rule.text("running").isPresent()).toList();
    }

    /** The entry that says why this version lacks a flag, or with an item that is not empty, that item. */
    static Optional<FlagRule> change(Component component, @Nullable String version, Flag flag, String item) {
        return history().stream()
                .filter(entry -> entry.concerns(component, flag)
                        && entry.absence(version).isPresent())
                .filter(entry -> item.isEmpty()
                        ? entry.list("items").isEmpty()
                        : entry.list("items").contains(item))
                .findFirst();
    }

    private static boolean isHistory(FlagRule rule) {
        return rule.text("added").or(() -> rule.text("removed")).isPresent();
    }

    private static List<FlagRule> load() {
        // Nodes keep their text, where loading would turn 1.30 into 1.3.
        SequenceNode entries = (SequenceNode) new Yaml().compose(new StringReader(JarText.read("flag-rules.yaml")));
        return entries.getValue().stream()
                .map(entry -> rule((MappingNode) entry))
                .toList();
    }

    private static FlagRule rule(MappingNode entry) {
        Map<String, List<String>> fields = new HashMap<>();
        for (NodeTuple field : entry.getValue()) {
            fields.put(((ScalarNode) field.getKeyNode()).getValue(), texts(field.getValueNode()));
        }
        return new FlagRule(Map.copyOf(fields));
    }

    private static List<String> texts(Node node) {
        return node instanceof SequenceNode list
                ? list.getValue().stream().flatMap(item -> texts(item).stream()).toList()
                : List.of(((ScalarNode) node).getValue());
    }
}
