package provision.inventory;

import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;

/** Turns snakeyaml's node graph into values, judging what composing leaves open: duplicates, merges and cycles. */
final class YamlTree {
    static final int MAX_DEPTH = 100;
    static final String NO_BREAK_SPACE = "\u00A0";
    private static final int MAX_VALUES = 2_000_000;
    private static final int MAX_TEXT = 64 << 20;
    private static final Set<Tag> COLLECTION_TAGS = Set.of(Tag.MAP, Tag.SEQ, new Tag("!unsafe"));

    private final String file;
    private final Set<Finding> errors = new LinkedHashSet<>();
    private final Set<Node> open = Collections.newSetFromMap(new IdentityHashMap<>());
    private final boolean lastWins;
    private int values;
    private long text;
    private boolean literal;

    /** The limits hold for all of a file's documents together. */
    YamlTree(String file) {
        this(file, false);
    }

    /** @param lastWins whether a key may come twice in a map */
    YamlTree(String file, boolean lastWins) {
        this.file = file;
        this.lastWins = lastWins;
    }

    Value build(Node root) {
        Value value = value(root);
        if (!errors.isEmpty()) {
            throw new Failure(List.copyOf(errors));
        }
        return value;
    }

    static Finding tooLarge(Origin origin) {
        return Finding.error("file-too-large", "the YAML is too large or too deep once its aliases are expanded")
                .seen("the limits are " + MAX_VALUES + " values, " + (MAX_TEXT >> 20) + " MiB of text and " + MAX_DEPTH
                        + " levels")
                .from(origin)
                .fix("look for aliases that repeat other aliases; share settings through group variables instead");
    }

    static Finding noBreakSpace(Origin origin) {
        return Finding.error("yaml-syntax", "a no-break space stands where YAML needs an ordinary one")
                .seen("U+00A0, which looks like a space and often comes with text pasted from a web page")
                .from(origin)
                .fix("type the spaces on this line again");
    }

    private Value value(Node node) {
        text += node instanceof ScalarNode scalar ? scalar.getValue().length() : 0;
        if (++values > MAX_VALUES || text > MAX_TEXT || open.size() > MAX_DEPTH) {
            throw new Failure(tooLarge(origin(node)));
        }
        if (node instanceof ScalarNode scalar) {
            return new Value.Scalar(scalar.getValue(), type(scalar), origin(node));
        }
        if (!open.add(node)) {
            throw new Failure(Finding.error("yaml-syntax", "an alias refers to the value that contains it")
                    .seen("*" + node.getAnchor() + " is used inside &" + node.getAnchor())
                    .from(origin(node))
                    .fix("move the shared part to an anchor of its own"));
        }
        if (!COLLECTION_TAGS.contains(node.getTag())) {
            unknownTag(node);
        }
        boolean outer = literal;
        literal |= node.getTag().getValue().equals("!unsafe");
        Value value = node instanceof SequenceNode sequence
                ? new Value.Sequence(
                        sequence.getValue().stream().map(this::value).toList(), origin(node))
                : mapping((MappingNode) node);
        literal = outer;
        open.remove(node);
        return value;
    }

    private Value.Type type(ScalarNode node) {
        return switch (node.getTag().getValue().replace(Tag.PREFIX, "!!")) {
            case "!!null" -> Value.Type.NULL;
            case "!!bool" -> Value.Type.BOOLEAN;
            case "!!int" -> Value.Type.INTEGER;
            case "!!float" -> Value.Type.FLOAT;
            case "!!str", "!!timestamp", "!!merge", "!!binary" -> literal ? Value.Type.LITERAL : Value.Type.STRING;
            case "!unsafe" -> Value.Type.LITERAL;
            case "!vault", "!vault-encrypted" -> Value.Type.VAULT;
            default -> {
                unknownTag(node);
                yield Value.Type.STRING;
            }
        };
    }

    private void unknownTag(Node node) {
        errors.add(Finding.error("yaml-syntax", "a value starts with !, which YAML takes for a tag")
                .seen("a tag other than !vault and !unsafe in column "
                        + (node.getStartMark().getColumn() + 1))
                .from(origin(node))
                .fix("put the value in single quotes"));
    }

    private Value mapping(MappingNode node) {
        Map<String, Value> entries = new LinkedHashMap<>();
        Map<String, Origin> keys = new HashMap<>();
        Map<String, Origin> written = new HashMap<>();
        for (NodeTuple tuple : node.getValue()) {
            Origin origin = origin(tuple.getKeyNode());
            if (!(tuple.getKeyNode() instanceof ScalarNode key)) {
                errors.add(Finding.error("yaml-syntax", "a map or list stands where a key is expected")
                        .seen("YAML reads an unquoted {{ }} or [ ] in this way")
                        .from(origin)
                        .fix("put the text in quotes"));
                continue;
            }
            if (key.isPlain() && key.getValue().contains(NO_BREAK_SPACE)) {
                errors.add(noBreakSpace(origin));
                continue;
            }
            text += key.getValue().length();
            Value value = value(tuple.getValueNode());
            Origin first = written.putIfAbsent(key.getValue(), origin);
            if (first != null && !lastWins) {
                errors.add(Finding.error("yaml-duplicate-key", key.getValue() + " appears twice in the same map")
                        .seen("on lines " + first.line() + " and " + origin.line())
                        .from(origin)
                        .fix(
                                key.getTag().equals(Tag.MERGE)
                                        ? "merge several maps with one key: <<: [*first, *second]"
                                        : "keep one of them, or join their contents under one key"));
            } else if (key.getTag().equals(Tag.MERGE)) {
                merge(value, origin, entries, keys);
            } else {
                entries.put(key.getValue(), value);
                keys.put(key.getValue(), origin);
            }
        }
        return new Value.Mapping(Collections.unmodifiableMap(entries), Collections.unmodifiableMap(keys), origin(node));
    }

    /** A map's own keys win over merged ones, and an earlier merged map over a later one. */
    private void merge(Value merged, Origin origin, Map<String, Value> entries, Map<String, Origin> keys) {
        for (Value source : merged instanceof Value.Sequence list ? list.items() : List.of(merged)) {
            if (source instanceof Value.Mapping map) {
                map.entries().forEach(entries::putIfAbsent);
                map.keyOrigins().forEach(keys::putIfAbsent);
            } else {
                errors.add(Finding.error("yaml-syntax", "<< merges something that is not a map")
                        .seen(source.kind())
                        .from(origin)
                        .fix("give << the alias of a map, as in <<: *defaults"));
            }
        }
    }

    private Origin origin(Node node) {
        return new Origin(file, node.getStartMark().getLine() + 1, "");
    }
}
