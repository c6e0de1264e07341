package provision.cluster;

import com.fasterxml.jackson.databind.node.NullNode;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.diagnostic.Secret;
import provision.diagnostic.SecretNames;
import provision.diagnostic.SecretText;
import provision.diagnostic.Spelling;
import provision.inventory.UserPath;
import provision.inventory.Value;

/**
 * A variable that we use, or a part of one, with the ways to read it. Each throws a {@link Failure} that names its
 * line when the value has another form.
 *
 * @param label what findings call it, such as {@code loadbalancer_apiserver.port}
 * @param concealed whether it comes from Vault or from a password, and so is never shown
 */
record Setting(String label, Value value, Origin origin, boolean concealed) {
    private static final Pattern VERSION =
            Pattern.compile("[vV]?\\d{1,4}\\.\\d{1,4}(\\.\\d{1,4})?([-+][0-9A-Za-z.+-]+)?");
    private static final Pattern HOST_NAME = Pattern.compile("(?![\\d.]+$)(?!.*\\.\\.)\\w[\\w.-]*");
    private static final Pattern IPV6 = Pattern.compile("(?=.*:.*:)[0-9a-fA-F:.]+(%\\w+|/\\d+)?");
    /** Flags and URLs, which may be too malformed for a secret within them to be found. */
    private static final Pattern FREE_FORM = Pattern.compile("@|_args|_flags|_vars|proxy(?!_mode)|-----");

    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\u2028\\u2029]");

    boolean isEmpty() {
        return value.isNull()
                || (value instanceof Value.Scalar scalar && scalar.text().isEmpty());
    }

    /** One line of text. The line end that a block scalar leaves behind is dropped. */
    String text() {
        if (!(value instanceof Value.Scalar scalar)) {
            throw invalid("a single value");
        }
        String text = scalar.isNull() ? "" : scalar.text().replaceFirst("\\n+\\z", "");
        if (CONTROL.matcher(text.replace('\t', ' ')).find()) {
            throw invalid("one line without control characters");
        }
        return text;
    }

    String matching(Pattern form, String expected) {
        String text = text().strip();
        if (!form.matcher(text).matches()) {
            throw invalid(expected);
        }
        return text;
    }

    String oneOf(String... choices) {
        String text = text().strip().toLowerCase(Locale.ROOT);
        if (!List.of(choices).contains(text)) {
            throw invalid("one of " + String.join(", ", choices));
        }
        return text;
    }

    boolean bool() {
        Optional<Boolean> truth = value instanceof Value.Scalar scalar ? scalar.asBoolean() : Optional.empty();
        return truth.orElseThrow(() -> invalid("true or false"));
    }

    int port() {
        String text = text().strip();
        if (!text.matches("[1-9]\\d{0,4}") || Integer.parseInt(text) > 65535) {
            throw invalid("a port from 1 to 65535");
        }
        return Integer.parseInt(text);
    }

    long number() {
        return Long.parseLong(matching(Pattern.compile("-?\\d{1,18}"), "a whole number"));
    }

    /** Text of several lines. */
    String lines() {
        if (!(value instanceof Value.Scalar scalar)) {
            throw invalid("text");
        }
        return scalar.text().replace("\r\n", "\n");
    }

    String version() {
        return matching(VERSION, "a version such as 1.34.3").replaceFirst("^[vV]", "");
    }

    String ipv4() {
        String text = withoutIpv6();
        if (text.contains("/") || Cidr.parse(text).isEmpty()) {
            throw invalid("an IPv4 address such as 198.51.100.11");
        }
        return text;
    }

    Cidr range() {
        String text = withoutIpv6();
        Cidr range = Cidr.parse(text)
                .filter(parsed -> text.contains("/"))
                .orElseThrow(() -> invalid("an IPv4 range such as 10.244.0.0/16"));
        if (!range.nth(0).equals(range.address())) {
            throw invalid("a range that is written with its first address, such as "
                    + (concealed ? "10.244.0.0/16" : new Cidr(range.nth(0), range.prefix())));
        }
        return range;
    }

    /** A host name, or an address of either family. */
    String address() {
        String text = text().strip().replaceFirst("^\\[(.*:.*)]$", "$1");
        boolean literal = !text.contains("/")
                && (Cidr.parse(text).isPresent() || IPV6.matcher(text).matches());
        if (!literal && !HOST_NAME.matcher(text).matches()) {
            throw invalid("a host name or an IP address, without user or port");
        }
        return text;
    }

    /** A folder on a host. */
    String remoteFolder() {
        String path = text().replaceAll("/(\\.?/)+", "/").replaceFirst("/\\.?$", "");
        if (!path.startsWith("/") || path.contains("\t") || (path + "/").contains("/../")) {
            throw invalid("an absolute path below /, without .. or control characters");
        }
        return path;
    }

    /** systemd starts no program whose path has a quote or a backslash, and expands "${" and "$$" in its argv[0]. */
    String programFolder() {
        String path = remoteFolder();
        if (path.matches(".*(['\"\\\\]|\\$[{$]).*")) {
            throw invalid(
                    "a path without quotes, backslashes, ${ or $$, which systemd does not take in a program's path");
        }
        return path;
    }

    /** A file or folder on the controller. */
    Path localPath() {
        if (isEmpty()) {
            throw invalid("a path");
        }
        return UserPath.of(text(), origin).toAbsolutePath().normalize();
    }

    Secret secret() {
        return new Secret(text());
    }

    /** A list's items; a single value counts as a list of one. */
    List<Setting> items() {
        if (value instanceof Value.Sequence list) {
            return list.items().stream()
                    .map(item -> part(label, item, item.origin()))
                    .toList();
        }
        if (value instanceof Value.Mapping map && !map.entries().isEmpty()) {
            throw invalid("a list");
        }
        return isEmpty() || value instanceof Value.Mapping ? List.of() : List.of(this);
    }

    /** A list's items, where text is split at its commas and spaces. A template may have left brackets around it. */
    List<Setting> words() {
        return !(value instanceof Value.Scalar)
                ? items()
                : Arrays.stream(lines().replaceAll(
                                        "^\\s*\\[(?![\\p{XDigit}:]*:)|(?<!:\\p{XDigit}{0,4})]\\s*$|['\"]", "")
                                .split("[,\\s]+", -1))
                        .filter(word -> !word.isEmpty())
                        .map(this::with)
                        .toList();
    }

    /** As maps, lists, strings, numbers and booleans. */
    Object plain() {
        if (!(value instanceof Value.Scalar scalar)) {
            return value instanceof Value.Mapping
                    ? plainMap()
                    : items().stream().map(Setting::plain).toList();
        }
        String digits = scalar.text().replace("_", "");
        return switch (scalar.type()) {
            case BOOLEAN -> bool();
            case INTEGER -> digits.matches("[-+]?(0|[1-9]\\d{0,17})") ? Long.valueOf(digits) : scalar.text();
            case FLOAT -> digits.matches("[-+]?\\d*\\.\\d+") ? new BigDecimal(digits) : scalar.text();
            default -> scalar.text();
        };
    }

    Map<String, Object> plainMap() {
        Map<String, Object> map = new LinkedHashMap<>();
        entries().forEach((key, entry) -> {
            if (!entry.value().isNull()) {
                map.put(key, entry.plain());
            }
        });
        return Collections.unmodifiableMap(map);
    }

    /** As {@link #plainMap}, but with the nulls, by which Helm takes a default away. */
    Map<String, Object> helmValues() {
        Map<String, Object> map = new LinkedHashMap<>();
        entries()
                .forEach((key, entry) -> map.put(
                        key,
                        entry.value().isNull()
                                ? NullNode.getInstance()
                                : entry.value() instanceof Value.Mapping ? entry.helmValues() : entry.plain()));
        return Collections.unmodifiableMap(map);
    }

    Map<String, Setting> entries() {
        Map<String, Setting> entries = new LinkedHashMap<>();
        if (value instanceof Value.Mapping map) {
            map.entries()
                    .forEach(
                            (key, entry) -> entries.put(key, part(label + "." + shown(key), entry, map.originOf(key))));
        } else if (!isEmpty()
                && !(value instanceof Value.Sequence list && list.items().isEmpty())) {
            throw invalid("a map");
        }
        return entries;
    }

    /** Refuses a map with other keys than these, since ignoring one would hide a typing error. */
    void allowOnly(String... keys) {
        entries().forEach((key, entry) -> {
            if (!List.of(keys).contains(key)) {
                throw new Failure(Finding.error("variable-invalid", label + " has the unknown key " + shown(key))
                        .seen("it takes " + String.join(", ", keys))
                        .from(entry.origin)
                        .fix(Spelling.nearest(key, List.of(keys))
                                .map(meant -> "rename it to " + meant)
                                .orElse("remove it")));
            }
        });
    }

    Optional<Setting> find(String key) {
        return Optional.ofNullable(entries().get(key)).filter(entry -> !entry.isEmpty());
    }

    Setting require(String key) {
        return find(key).orElseThrow(() -> invalid("a map with the key " + key));
    }

    /** Other text at this place, such as a key or one word of the value. */
    Setting with(String text) {
        return new Setting(label, new Value.Scalar(text, Value.Type.STRING, origin), origin, concealed);
    }

    Failure invalid(String expected) {
        return new Failure(Finding.error("variable-invalid", label + " must be " + expected)
                .seen(describe())
                .from(origin)
                .fix("change it to " + expected));
    }

    Finding unsupported(String what, String fix) {
        return Finding.error("setting-unsupported", label + " asks for " + what + ", which is not supported")
                .seen(describe())
                .from(origin)
                .fix(fix);
    }

    /** A key that lacks its separator runs on into the value, which may be secret. */
    static String shown(String key) {
        return key.replaceFirst("(?s)[\\s:=\\p{Cc}].*", "...");
    }

    private String describe() {
        if (!(value instanceof Value.Scalar scalar) || scalar.isNull()) {
            return value.kind();
        }
        String text = scalar.text();
        if (concealed
                || Arrays.stream(label.split("\\.")).anyMatch(SecretNames::matches)
                || SecretText.holds(text)
                || FREE_FORM.matcher(label + " " + text).find()
                || text.length() > 200) {
            return "a value that is not shown, as it may hold a secret";
        }
        return '"'
                + CONTROL.matcher(text)
                        .replaceAll(
                                c -> String.format("\\\\u%04x", (int) c.group().charAt(0)))
                + '"';
    }

    private String withoutIpv6() {
        String text = text().strip();
        if (Arrays.stream(text.split(","))
                .anyMatch(part -> IPV6.matcher(part.strip()).matches())) {
            throw new Failure(unsupported("IPv6", "use IPv4 alone"));
        }
        return text;
    }

    private Setting part(String name, Value part, Origin place) {
        return new Setting(name, part, new Origin(place.file(), place.line(), origin.variable()), concealed);
    }
}
