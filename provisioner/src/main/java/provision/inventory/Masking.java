package provision.inventory;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.SecretNames;
import provision.diagnostic.SecretText;

/** Turns variables into plain maps, lists, numbers and text that are fit to show: whatever may be secret is masked. */
final class Masking {
    private static final Pattern REFERENCE = Pattern.compile(
            "\\{\\{ *+(?:([a-zA-Z_]\\w*+)(?:\\.[\\w.]++)?|lookup\\('(?:env|file)', *+'[^']*+'\\)) *+}}");
    private static final Pattern NAME = Pattern.compile("\\w++");
    private static final int MAX_DIGITS = 100;

    private final IdentityHashMap<Variable, Shown> shown = new IdentityHashMap<>();
    private final Vault vault;
    private final Predicate<String> defined;

    /** A variable's value, with the names that the templates in its secret parts mention. */
    private record Shown(@Nullable Object value, Set<String> sources) {}

    /** @param defined whether some host has a variable of this name */
    Masking(Vault vault, Predicate<String> defined) {
        this.defined = defined;
        this.vault = vault;
    }

    /** A variable that a secret's template draws on is a secret too, whatever its name. */
    Map<String, @Nullable Object> of(Map<String, Variable> variables) {
        Map<String, @Nullable Object> values = new TreeMap<>();
        Deque<String> sources = new ArrayDeque<>();
        variables.forEach((name, variable) -> {
            Shown one = shown.computeIfAbsent(variable, this::show);
            values.put(shownName(name), one.value());
            sources.addAll(one.sources());
        });
        Set<String> visited = new HashSet<>();
        while (!sources.isEmpty()) {
            Variable source = variables.get(sources.remove());
            if (source != null && visited.add(source.name())) {
                values.put(source.name(), plain(source.name(), source.value(), true, sources));
            }
        }
        return values;
    }

    private Shown show(Variable variable) {
        Set<String> sources = new HashSet<>();
        return new Shown(plain(variable.name(), variable.value(), vault.covers(variable.origin()), sources), sources);
    }

    /** A key that lacks its separator runs on into the value. */
    private static String shownName(String name) {
        String start = YamlInventory.shown(name);
        return !start.equals(name) && SecretNames.matches(start) ? start : SecretText.mask(name);
    }

    /** @param secret whether all of it is, whatever the names */
    private @Nullable Object plain(String name, Value value, boolean secret, Collection<String> sources) {
        if (value instanceof Value.Sequence list) {
            List<@Nullable Object> items = new ArrayList<>();
            for (Value item : list.items()) {
                items.add(plain(SecretPlaces.of(name, list, items.size()), item, secret, sources));
            }
            return items;
        }
        if (value instanceof Value.Mapping map) {
            Map<String, @Nullable Object> entries = new TreeMap<>();
            // YAML reads a password in braces as a key without a value.
            map.entries()
                    .forEach((key, entry) -> entries.put(
                            entry.isNull() && (secret || SecretNames.matches(name)) ? SecretText.MASK : shownName(key),
                            plain(SecretPlaces.of(name, map, key), entry, secret, sources)));
            return entries;
        }
        Value.Scalar scalar = (Value.Scalar) value;
        if (scalar.isNull()) {
            return null;
        }
        if (scalar.type() == Value.Type.BOOLEAN) {
            return scalar.asBoolean().orElse(false);
        }
        String text = scalar.text();
        boolean hidden = secret || scalar.type() == Value.Type.VAULT || SecretNames.holds(name, text);
        String visible =
                !hidden ? withoutSecrets(text) : text.isEmpty() || isReference(scalar) ? text : SecretText.MASK;
        if (text.contains("{{") && (hidden || !visible.equals(text))) {
            NAME.matcher(text).results().forEach(word -> sources.add(word.group()));
        }
        if (!visible.equals(text)) {
            return visible;
        }
        return switch (scalar.type()) {
            case INTEGER, FLOAT -> number(scalar);
            case LITERAL -> Map.of("__ansible_unsafe", text);
            default -> text;
        };
    }

    /** A secret that is a template may have spaces, so the rest of such a text goes with it. */
    private static String withoutSecrets(String text) {
        String masked = SecretText.mask(text);
        boolean torn = !masked.equals(text) && (text.contains("{{") || text.contains("PRIVATE KEY-----"));
        return torn ? masked.substring(0, masked.indexOf(SecretText.MASK)) + SecretText.MASK : masked;
    }

    /** Braces around a word that is no variable may be the password itself. */
    private boolean isReference(Value.Scalar scalar) {
        Matcher reference = REFERENCE.matcher(scalar.text());
        return scalar.type() == Value.Type.STRING
                && reference.matches()
                && (reference.group(1) == null || defined.test(reference.group(1)));
    }

    /** YAML 1.1's and Python's spellings. One that JSON cannot hold, such as {@code .inf}, stays text. */
    private static Object number(Value.Scalar scalar) {
        String text = scalar.text().replace("_", "").toLowerCase(Locale.ROOT);
        String digits = text.replaceFirst("^[-+]", "");
        if (digits.length() > MAX_DIGITS) {
            return scalar.text();
        }
        try {
            BigDecimal size = BigDecimal.ZERO;
            if (scalar.type() == Value.Type.INTEGER && digits.matches("0[xob]?\\p{XDigit}+")) {
                int radix = digits.charAt(1) == 'x' ? 16 : digits.charAt(1) == 'b' ? 2 : 8;
                size = new BigDecimal(new BigInteger(digits.replaceFirst("^0[xob]", ""), radix));
            } else if (digits.contains("e")) {
                size = BigDecimal.valueOf(Double.parseDouble(digits));
            } else {
                for (String part : digits.split(":", -1)) {
                    size = size.multiply(BigDecimal.valueOf(60)).add(new BigDecimal(part));
                }
            }
            BigDecimal signed = text.startsWith("-") ? size.negate() : size;
            return scalar.type() == Value.Type.INTEGER ? signed.toBigInteger() : Double.valueOf(signed.doubleValue());
        } catch (NumberFormatException e) {
            return scalar.text();
        }
    }
}
