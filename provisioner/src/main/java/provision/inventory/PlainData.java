package provision.inventory;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Origin;

/** Values as templates see them: maps, lists, strings, numbers, booleans and null. */
final class PlainData {
    private PlainData() {}

    static @Nullable Object of(Value value) {
        if (value instanceof Value.Sequence list) {
            List<@Nullable Object> items = new ArrayList<>();
            list.items().forEach(item -> items.add(of(item)));
            return items;
        }
        if (value instanceof Value.Mapping map) {
            Map<String, @Nullable Object> entries = new LinkedHashMap<>();
            map.entries().forEach((key, entry) -> entries.put(key, of(entry)));
            return entries;
        }
        Value.Scalar scalar = (Value.Scalar) value;
        String text = scalar.text();
        return switch (scalar.type()) {
            case NULL -> null;
            case BOOLEAN -> scalar.asBoolean().orElse(false);
            case INTEGER -> text.matches("-?(0|[1-9]\\d{0,17})") ? Long.valueOf(text) : text;
            // Unlike a double, this keeps the version 1.30 apart from 1.3.
            case FLOAT -> text.matches("-?\\d+\\.\\d+") ? new BigDecimal(text) : text;
            default -> text;
        };
    }

    /** Text comes back as a literal, so that it is never taken for a template again. */
    static Value toValue(@Nullable Object data, Origin origin) {
        if (data instanceof Map<?, ?> map) {
            Map<String, Value> entries = new LinkedHashMap<>();
            map.forEach((key, entry) -> entries.put(text(key), toValue(entry, origin)));
            return new Value.Mapping(Collections.unmodifiableMap(entries), Map.of(), origin);
        }
        if (data instanceof Collection<?> || data instanceof Object[]) {
            return new Value.Sequence(
                    items(data).stream().map(item -> toValue(item, origin)).toList(), origin);
        }
        if (data instanceof Boolean) {
            return new Value.Scalar(data.toString(), Value.Type.BOOLEAN, origin);
        }
        if (data instanceof Number) {
            return new Value.Scalar(
                    text(data), text(data).contains(".") ? Value.Type.FLOAT : Value.Type.INTEGER, origin);
        }
        return new Value.Scalar(text(data), data == null ? Value.Type.NULL : Value.Type.LITERAL, origin);
    }

    /** What Python iterates over. */
    static List<@Nullable Object> items(@Nullable Object data) {
        List<@Nullable Object> items = new ArrayList<>();
        if (data instanceof Collection<?> collection) {
            items.addAll(collection);
        } else if (data instanceof Map<?, ?> map) {
            items.addAll(map.keySet());
        } else if (data instanceof Object[] array) {
            items.addAll(Arrays.asList(array));
        } else if (data instanceof String text) {
            JinjaLimits.budget().fit((long) text.length() * TemplateBudget.ITEM);
            text.codePoints().forEach(c -> items.add(Character.toString(c)));
        } else {
            throw new Template.Fault("a list is needed where there is a single value");
        }
        return items;
    }

    /** As Ansible prints it. */
    static String text(@Nullable Object data) {
        if (data instanceof Boolean truth) {
            return truth ? "True" : "False";
        }
        if (data instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .map(entry -> quoted(entry.getKey()) + ": " + quoted(entry.getValue()))
                    .collect(Collectors.joining(", ", "{", "}"));
        }
        if (data instanceof Collection<?> || data instanceof Object[]) {
            return items(data).stream().map(PlainData::quoted).collect(Collectors.joining(", ", "[", "]"));
        }
        if (data instanceof Template.Lazy) {
            throw new Template.Fault("hostvars can only be asked for one variable of one host");
        }
        return Objects.toString(data, "");
    }

    private static String quoted(@Nullable Object data) {
        if (data instanceof String text) {
            return "'" + text.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n") + "'";
        }
        return data == null ? "None" : text(data);
    }
}
