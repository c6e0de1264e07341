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
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns variables into plain maps, lists, numbers and text that are fit to show: whatever may be secret is masked. */
final class Masking {
    static final String MASK = "********";

    private static final String SECRET_WORD = "(?:pass(?:word|wd|phrase)?s?|pwd?|secrets?|tokens?|credentials?|creds"
            + "|(?:api|access|secret|private)?keys?|psk|auth|authorization|vault)";
    private static final Pattern SECRET_NAME =
            Pattern.compile("(?i)(?<![a-z])" + SECRET_WORD + "(?![a-z])|passw(?:or)?d|secret|token|sshpass");
    /** These say where a secret is, or how it is handled. */
    private static final Pattern ABOUT_A_SECRET =
            Pattern.compile("(?i)[-_](?:file|dir|path|ttl|mode|checking)$|_in_ssl_keys$|^key$");

    private static final Pattern REFERENCE =
            Pattern.compile("\\{\\{ *+(?:[a-zA-Z_][\\w.]*+|lookup\\('(?:env|file)', *+'[^']*+'\\)) *+}}");
    private static final Pattern URL_USER = Pattern.compile("(?<=://)[^\\s/]*(?=@)|^[^\\s:/@]++:[^\\s/]*(?=@)");
    private static final Pattern SETTING_NAME =
            Pattern.compile("(?<![\\w-])([\\w-]++)(?:=|: ++)|(?<!\\S)(--[\\w-]++) ");
    private static final Pattern NAME = Pattern.compile("\\w++");
    private static final int MAX_DIGITS = 100;

    private final IdentityHashMap<Variable, Shown> shown = new IdentityHashMap<>();
    private final Vault vault;

    /** A variable's value, with the names that the templates in its secret parts mention. */
    private record Shown(@Nullable Object value, Set<String> sources) {}

    Masking(Vault vault) {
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
                values.put(source.name(), plain(source.value(), true, sources));
            }
        }
        return values;
    }

    private Shown show(Variable variable) {
        Set<String> sources = new HashSet<>();
        boolean secret = isSecret(variable.name()) || vault.covers(variable.origin());
        return new Shown(plain(variable.value(), secret, sources), sources);
    }

    private static boolean isSecret(String name) {
        return SECRET_NAME.matcher(name.replaceAll("(?<=[a-z])(?=[A-Z])", "_")).find()
                && !ABOUT_A_SECRET.matcher(name).find();
    }

    /** A key that lacks its separator runs on into the value. */
    private static String shownName(String name) {
        String start = YamlInventory.shown(name);
        return !start.equals(name) && isSecret(start) ? start : text(name);
    }

    private static @Nullable Object plain(Value value, boolean secret, Collection<String> sources) {
        if (value instanceof Value.Sequence list) {
            List<@Nullable Object> items = new ArrayList<>();
            list.items().forEach(item -> items.add(plain(item, secret, sources)));
            return items;
        }
        if (value instanceof Value.Mapping map) {
            boolean namedSecret = map.get("name") instanceof Value.Scalar name && isSecret(name.text());
            Map<String, @Nullable Object> entries = new TreeMap<>();
            map.entries().forEach((key, entry) -> {
                boolean hidden = secret || isSecret(key) || (namedSecret && key.equals("value"));
                entries.put(shownName(key), plain(entry, hidden, sources));
            });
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
        boolean hidden = secret || scalar.type() == Value.Type.VAULT || text.contains("PRIVATE KEY-----");
        String visible = hidden && !text.isEmpty() && !REFERENCE.matcher(text).matches() ? MASK : text(text);
        if (text.contains("{{") && (hidden || !visible.equals(text))) {
            NAME.matcher(text).results().forEach(name -> sources.add(name.group()));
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

    /** Masks a URL's user and password, and all that follows a flag such as {@code --token=}. */
    private static String text(String text) {
        String masked = text.contains("@") ? URL_USER.matcher(text).replaceAll(MASK) : text;
        int sshpass = masked.indexOf("sshpass ");
        if (sshpass >= 0) {
            masked = masked.substring(0, sshpass) + "sshpass " + MASK;
        }
        Matcher setting = SETTING_NAME.matcher(masked);
        while (setting.find()) {
            String name = Objects.requireNonNullElse(setting.group(1), setting.group(2));
            if (isSecret(name) && !name.matches("(?i).*(?:Authentications?|HostKey\\w*)")) {
                return masked.substring(0, setting.end()) + MASK;
            }
        }
        return masked;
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
