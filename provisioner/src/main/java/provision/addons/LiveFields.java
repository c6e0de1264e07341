package provision.addons;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts a live object down to the fields of a manifest, seeing through what the API does to an object that it stores. */
final class LiveFields {
    private static final Pattern QUANTITY =
            Pattern.compile("([-+]?(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][-+]?\\d{1,2})?)([numkMGTP]|[KMGTP]i)?");

    /** Below these the API rewrites a number, 0.5 as 500m. */
    private static final Set<String> QUANTITIES =
            Set.of("resources", "hard", "limits", "capacity", "sizeLimit", "overhead", "target", "divisor");

    private enum Reading {
        EXACT,
        LENIENT,
        QUANTITY
    }

    private LiveFields() {}

    /** For an object that is written as the API stores it. An empty label is then not the same as none. */
    static JsonNode exactly(JsonNode live, JsonNode wanted) {
        return of(live, wanted, Reading.EXACT);
    }

    /** Equal to what is wanted exactly if the live object has all of that. */
    static JsonNode of(JsonNode live, JsonNode wanted) {
        return of(live, wanted, Reading.LENIENT);
    }

    private static JsonNode of(JsonNode live, JsonNode wanted, Reading reading) {
        if (wanted.isObject()) {
            ObjectNode fields = JsonNodeFactory.instance.objectNode();
            for (Map.Entry<String, JsonNode> field : wanted.properties()) {
                String key = field.getKey();
                // An object outside namespaces loses the one that its manifest gives, and controllers fill in an empty
                // caBundle.
                boolean excused = (key.equals("namespace") && !live.has(key) && live.has("uid"))
                        || (key.equals("caBundle") && isZero(field.getValue()));
                JsonNode held = excused
                        ? field.getValue()
                        : of(
                                live.path(key),
                                field.getValue(),
                                reading == Reading.LENIENT && QUANTITIES.contains(key) ? Reading.QUANTITY : reading);
                if (!held.isMissingNode()) {
                    fields.set(key, held);
                }
            }
            return fields;
        }
        if (wanted.isArray()) {
            // The API and its webhooks may add items anywhere.
            ArrayNode items = JsonNodeFactory.instance.arrayNode();
            for (int i = 0; i < wanted.size(); i++) {
                JsonNode item = wanted.get(i);
                if (live.valueStream().anyMatch(held -> of(held, item, reading).equals(item))) {
                    items.add(item);
                } else if (live.has(i)) {
                    items.add(of(live.get(i), item, reading));
                }
            }
            return items;
        }
        boolean same = (live.isMissingNode() || live.isNull())
                ? reading != Reading.EXACT && isZero(wanted)
                : live.asText().equals(wanted.asText())
                        || ((reading == Reading.QUANTITY || wanted.isNumber()) && sameAmount(live, wanted));
        return same ? wanted : live;
    }

    /** The API leaves such values out. */
    private static boolean isZero(JsonNode value) {
        return value.isTextual()
                ? value.asText().isEmpty()
                : Set.of("0", "false").contains(value.asText());
    }

    private static boolean sameAmount(JsonNode one, JsonNode other) {
        return amount(one.asText())
                .flatMap(first -> amount(other.asText()).map(second -> first.compareTo(second) == 0))
                .orElse(false);
    }

    private static Optional<BigDecimal> amount(String text) {
        Matcher form = QUANTITY.matcher(text);
        if (!form.matches()) {
            return Optional.empty();
        }
        BigDecimal number = new BigDecimal(form.group(1));
        String unit = Objects.requireNonNullElse(form.group(2), " ");
        return Optional.of(
                unit.endsWith("i")
                        ? number.multiply(BigDecimal.valueOf(1024).pow(" KMGTP".indexOf(unit.charAt(0))))
                        : number.scaleByPowerOfTen(3 * ("num kMGTP".indexOf(unit) - 3)));
    }
}
