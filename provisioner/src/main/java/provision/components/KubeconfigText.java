package provision.components;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeId;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.representer.Representer;
import org.yaml.snakeyaml.resolver.Resolver;
import provision.kube.Documents;

/**
 * A kubeconfig's text and its content. An edit keeps the comments and the spelling of all that it leaves alone.
 *
 * @param fault why it is no kubeconfig, with none of its text; the content is then empty
 */
record KubeconfigText(String text, ObjectNode content, Optional<String> fault) {
    static final List<String> LISTS = List.of("contexts", "clusters", "users", "extensions");

    static KubeconfigText of(String text) {
        if (text.indexOf('\uFFFD') >= 0) {
            return faulty(text, "it is not UTF-8");
        }
        JsonNode tree;
        try {
            Object data = yaml(false).load(text);
            tree = Documents.tree(data == null ? Map.of() : data);
        } catch (MarkedYAMLException e) {
            return faulty(text, "line " + (e.getProblemMark().getLine() + 1) + " is not valid YAML, or repeats a key");
        } catch (RuntimeException | StackOverflowError e) {
            return faulty(text, "it is not valid YAML");
        }
        if (!(tree instanceof ObjectNode content)) {
            return faulty(text, "it is not a map");
        }
        for (String list : LISTS) {
            JsonNode entries = content.path(list);
            if (content.hasNonNull(list)
                    && !(entries.isArray() && entries.valueStream().allMatch(each -> each.has("name")))) {
                return faulty(text, list + " is not a list of entries that each have a name");
            }
        }
        return new KubeconfigText(text, content, Optional.empty());
    }

    private static KubeconfigText faulty(String text, String reason) {
        return new KubeconfigText(text, new ObjectMapper().createObjectNode(), Optional.of(reason));
    }

    /** The text with this content. A faulty one is never changed. */
    String with(ObjectNode wanted) {
        if (fault.isPresent() || wanted.equals(content)) {
            return text;
        }
        String plain = Documents.yaml(plain(wanted));
        if (content.isEmpty()) {
            return text.lines()
                            .filter(line -> line.strip().startsWith("#"))
                            .map(line -> line + "\n")
                            .collect(Collectors.joining())
                    + plain;
        }
        try {
            StringWriter edited = new StringWriter();
            yaml(true).serialize(edit(yaml(true).compose(new StringReader(text)), content, wanted), edited);
            // An anchor may tie what changes to what must not.
            return of(edited.toString()).content().equals(wanted) ? edited.toString() : plain;
        } catch (RuntimeException commentInAnOddPlace) {
            return plain;
        }
    }

    private static Node edit(Node node, JsonNode old, JsonNode wanted) {
        if (old.equals(wanted)) {
            return node;
        }
        if (node instanceof MappingNode map && wanted.isObject() && !old.isEmpty()) {
            List<NodeTuple> tuples = new ArrayList<>();
            for (NodeTuple tuple : map.getValue()) {
                String key = ((ScalarNode) tuple.getKeyNode()).getValue();
                if (wanted.has(key)) {
                    tuples.add(new NodeTuple(
                            tuple.getKeyNode(), edit(tuple.getValueNode(), old.path(key), wanted.path(key))));
                }
            }
            wanted.properties().stream()
                    .filter(field -> !old.has(field.getKey()))
                    .forEach(field ->
                            tuples.add(new NodeTuple(yaml(true).represent(field.getKey()), fresh(field.getValue()))));
            map.setValue(tuples);
            return map;
        }
        if (node instanceof SequenceNode list && wanted.isArray() && !old.isEmpty() && !wanted.isEmpty()) {
            List<Node> held = List.copyOf(list.getValue());
            list.getValue().clear();
            for (JsonNode item : wanted) {
                int at = IntStream.range(0, held.size())
                        .filter(i ->
                                item.has("name") && old.path(i).path("name").equals(item.get("name")))
                        .findFirst()
                        .orElse(-1);
                list.getValue().add(at < 0 ? fresh(item) : edit(held.get(at), old.path(at), item));
            }
            return list;
        }
        Node replacement = fresh(wanted);
        replacement.setInLineComments(node.getInLineComments());
        return replacement;
    }

    private static Node fresh(JsonNode value) {
        return yaml(true).represent(plain(value));
    }

    private static Object plain(JsonNode value) {
        return new ObjectMapper().convertValue(value, Object.class);
    }

    private static Yaml yaml(boolean comments) {
        LoaderOptions reading = new LoaderOptions();
        reading.setAllowDuplicateKeys(false);
        reading.setProcessComments(comments);
        DumperOptions writing = new DumperOptions();
        writing.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
        writing.setSplitLines(false);
        writing.setProcessComments(comments);
        return new Yaml(new SafeConstructor(reading), new Representer(writing), writing, reading, new TimesAsText());
    }

    /** To kubectl, a token's expiry is text. */
    private static final class TimesAsText extends Resolver {
        @Override
        public Tag resolve(NodeId kind, String value, boolean implicit) {
            Tag tag = super.resolve(kind, value, implicit);
            return tag.equals(Tag.TIMESTAMP) ? Tag.STR : tag;
        }
    }
}
