package provision.inventory;

import com.fasterxml.jackson.databind.node.TextNode;
import com.hubspot.jinjava.interpret.Context;
import com.hubspot.jinjava.interpret.JinjavaInterpreter;
import com.hubspot.jinjava.lib.exptest.ExpTest;
import com.hubspot.jinjava.lib.filter.AdvancedFilter;
import com.hubspot.jinjava.lib.filter.Filter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Origin;
import provision.ssh.ShellWords;

/** The filters and tests that Ansible adds to Jinja, and those in which Jinjava differs from it. */
final class AnsibleFilters {
    private static final Pattern REPLACEMENT_PART = Pattern.compile("\\$|\\\\(g<\\w+>|.)");

    private AnsibleFilters() {}

    private interface Body {
        @Nullable
        Object apply(Call call);
    }

    private record Named(String name, Body body) implements AdvancedFilter, ExpTest {
        @Override
        public String getName() {
            return name;
        }

        @Override
        public @Nullable Object filter(
                @Nullable Object input, JinjavaInterpreter interpreter, Object[] arguments, Map<String, Object> named) {
            Call call = new Call(input, new ArrayList<>(Arrays.asList(arguments)), new HashMap<>(named));
            return JinjaRun.current().guarded(() -> body.apply(call));
        }

        @Override
        public boolean evaluate(@Nullable Object input, JinjavaInterpreter interpreter, Object... arguments) {
            // Jinjava hands over several arguments as one tuple.
            Object[] given = arguments.length == 1 && arguments[0] instanceof List<?> all ? all.toArray() : arguments;
            return truthy(filter(input, interpreter, given, Map.of()));
        }
    }

    static void register(Context context) {
        BiConsumer<String, Body> filter = (name, body) -> context.registerFilter(new Named(name, body));
        filter.accept("default", AnsibleFilters::orDefault);
        filter.accept("d", AnsibleFilters::orDefault);
        filter.accept("mandatory", Call::input);
        filter.accept("bool", call -> call.text().matches("(?i)true|yes|on|1"));
        filter.accept("string", Call::text);
        filter.accept("lower", call -> call.text().toLowerCase(Locale.ROOT));
        filter.accept("upper", call -> call.text().toUpperCase(Locale.ROOT));
        filter.accept("int", AnsibleFilters::integer);
        filter.accept("list", call -> PlainData.items(call.input()));
        filter.accept("ternary", AnsibleFilters::ternary);
        filter.accept("map", AnsibleFilters::map);
        filter.accept("extract", AnsibleFilters::extract);
        filter.accept("combine", AnsibleFilters::combine);
        filter.accept("split", call -> PythonAccess.ofText(call.text(), "split", call));
        filter.accept("regex_replace", AnsibleFilters::regexReplace);
        filter.accept("regex_search", AnsibleFilters::regexSearch);
        filter.accept("basename", call -> call.text().substring(call.text().lastIndexOf('/') + 1));
        filter.accept("dirname", call -> JinjaLimits.without("(?<=^/)[^/]*$|(?<!^)/[^/]*$|^[^/]*$", call.text()));
        filter.accept("quote", call -> ShellWords.quote(call.text()));
        filter.accept("to_json", call -> json(call.input()));
        filter.accept(
                "flatten",
                call -> flattened(
                        call.input(),
                        call.text(0, "levels").matches("\\d{1,9}") ? Integer.parseInt(call.text(0, "levels")) : -1));
        filter.accept(
                "expanduser",
                call -> call.text().startsWith("~")
                        ? UserPath.of(call.text(), new Origin("", 0, "")).toString()
                        : call.text());
        filter.accept("items2dict", AnsibleFilters::itemsToMap);
        filter.accept(
                "ipsubnet", call -> AddressFilter.subnet(call.text(), call.text(0, "query"), call.text(1, "index")));
        filter.accept(
                "b64encode",
                call -> Base64.getEncoder().encodeToString(call.text().getBytes(StandardCharsets.UTF_8)));
        for (String name : List.of("ipaddr", "ipv4")) {
            filter.accept(name, call -> AddressFilter.query(call.input(), call.text(0, "query")));
        }

        BiConsumer<String, Body> test = (name, body) -> context.registerExpTest(new Named(name, body));
        test.accept("defined", call -> !Undefined.excuse(call.input()));
        test.accept("undefined", call -> Undefined.excuse(call.input()));
        test.accept("match", call -> regex(call).lookingAt());
        test.accept("search", call -> regex(call).find());
        test.accept("version", AnsibleFilters::version);
    }

    private static boolean truthy(@Nullable Object value) {
        if (value instanceof Number number) {
            return number.doubleValue() != 0;
        }
        if (value instanceof String text) {
            return !text.isEmpty();
        }
        return value instanceof Boolean truth
                ? truth
                : value != null
                        && !(value instanceof Undefined)
                        && !PlainData.items(value).isEmpty();
    }

    private static @Nullable Object orDefault(Call call) {
        Object fallback = call.get(0, "default_value");
        if (Undefined.excuse(call.input()) || (truthy(call.get(1, "boolean")) && !truthy(call.input()))) {
            return call.arguments().isEmpty() && fallback == null ? "" : fallback;
        }
        Undefined.excuse(fallback);
        return call.input();
    }

    /** As in Ansible, nulls are dropped. */
    private static List<Object> flattened(@Nullable Object list, int levels) {
        List<Object> flat = new ArrayList<>();
        for (Object item : PlainData.items(list)) {
            if (item instanceof List<?> && levels != 0) {
                flat.addAll(flattened(item, levels - 1));
            } else if (item != null) {
                flat.add(item);
            }
        }
        return flat;
    }

    private static Object itemsToMap(Call call) {
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        for (Object item : PlainData.items(call.input())) {
            map.put(
                    PlainData.text(PythonAccess.entry(item, Objects.toString(call.get(0, "key_name"), "key"))),
                    PythonAccess.entry(item, Objects.toString(call.get(1, "value_name"), "value")));
        }
        return map;
    }

    private static Object integer(Call call) {
        String text = call.input() instanceof Boolean truth
                ? (truth ? "1" : "0")
                : call.text().strip();
        return text.matches("[-+]?\\d{1,18}(\\.\\d*)?")
                ? Long.valueOf(text.replaceFirst("\\..*", ""))
                : Objects.requireNonNullElse(call.get(0, "default"), 0L);
    }

    private static @Nullable Object ternary(Call call) {
        boolean truth = truthy(call.input());
        Undefined.excuse(truth ? call.get(1, "false_val") : call.get(0, "true_val"));
        return truth ? call.get(0, "true_val") : call.get(1, "false_val");
    }

    private static Object map(Call call) {
        List<@Nullable Object> results = new ArrayList<>();
        JinjavaInterpreter interpreter = JinjavaInterpreter.getCurrent();
        for (Object item : PlainData.items(call.input())) {
            if (call.arguments().isEmpty()) {
                Object found = JinjaRun.current()
                        .guarded(() ->
                                path(item, List.of(call.text(0, "attribute").split("\\.", -1))));
                boolean fallback = call.named().containsKey("default") && Undefined.excuse(found);
                results.add(fallback ? call.named().get("default") : found);
                continue;
            }
            Filter filter = interpreter.getContext().getFilter(call.text(0, "").replaceFirst("^ansible\\.\\w+\\.", ""));
            if (filter == null) {
                throw new Template.Fault("the filter " + call.text(0, "") + " is not known");
            }
            Object[] rest = call.arguments().subList(1, call.arguments().size()).toArray();
            results.add(filter.filter(item, interpreter, rest, call.named()));
        }
        return results;
    }

    private static @Nullable Object extract(Call call) {
        Object more = call.get(1, "morekeys");
        Object found = PythonAccess.entry(call.get(0, "container"), call.text());
        return more == null ? found : path(found, more instanceof List<?> keys ? keys : List.of(more));
    }

    private static @Nullable Object path(@Nullable Object start, List<?> keys) {
        Object found = start;
        for (Object key : keys) {
            found = PythonAccess.entry(found, PlainData.text(key));
        }
        return found;
    }

    private static @Nullable Object combine(Call call) {
        if (call.named().containsKey("list_merge")) {
            throw new Template.Fault("combine does not take list_merge");
        }
        Object result = call.input();
        for (Object other : call.arguments()) {
            result = merged(result, other, truthy(call.named().get("recursive")));
        }
        return result;
    }

    private static Object merged(@Nullable Object weak, @Nullable Object strong, boolean recursive) {
        if (!(weak instanceof Map<?, ?> first) || !(strong instanceof Map<?, ?> second)) {
            throw new Template.Fault("combine takes maps");
        }
        Map<Object, @Nullable Object> result = new LinkedHashMap<>(first);
        second.forEach((key, value) -> result.put(
                key,
                recursive && value instanceof Map<?, ?> && first.get(key) instanceof Map<?, ?>
                        ? merged(first.get(key), value, true)
                        : value));
        return result;
    }

    private static Matcher regex(Call call) {
        int flags = (truthy(call.named().get("ignorecase")) ? Pattern.CASE_INSENSITIVE : 0)
                | (truthy(call.named().get("multiline")) ? Pattern.MULTILINE : 0);
        try {
            return Pattern.compile(call.text(0, "pattern").replace("(?P<", "(?<"), flags)
                    .matcher(JinjaLimits.metered(call.text()));
        } catch (PatternSyntaxException e) {
            throw new Template.Fault("a regular expression is not valid");
        }
    }

    private static Object regexReplace(Call call) {
        String replacement = REPLACEMENT_PART
                .matcher(call.text(1, "replacement"))
                .replaceAll(part -> Matcher.quoteReplacement(inJava(part.group())));
        long groups = replacement.chars().filter(c -> c == '$').count();
        StringBuilder result = new StringBuilder();
        Matcher match = regex(call);
        while (match.find()) {
            JinjaLimits.budget().fit(result.length() + groups * (match.end() - match.start()));
            match.appendReplacement(result, replacement);
        }
        return match.appendTail(result).toString();
    }

    /** One special part of a replacement, from Python's spelling. */
    private static String inJava(String part) {
        String group = part.replaceAll("^\\\\(g<)?|>$", "");
        if (group.matches("\\d+")) {
            return "$" + group;
        }
        return switch (part) {
            case "$" -> "\\$";
            case "\\n" -> "\n";
            case "\\t" -> "\t";
            case "\\\\" -> part;
            default -> part.startsWith("\\g<") ? "${" + group + "}" : Matcher.quoteReplacement(part);
        };
    }

    private static @Nullable Object regexSearch(Call call) {
        Matcher match = regex(call);
        if (!match.find()) {
            return null;
        }
        return call.arguments().size() < 2
                ? match.group()
                : call.arguments().stream()
                        .skip(1)
                        .map(group -> match.group(
                                Integer.parseInt(PlainData.text(group).replace("\\", ""))))
                        .toList();
    }

    private static Object version(Call call) {
        int order = Arrays.compare(numbers(call.text()), numbers(call.text(0, "version")));
        return switch (call.text(1, "operator")) {
            case "<", "lt" -> order < 0;
            case "<=", "le" -> order <= 0;
            case ">", "gt" -> order > 0;
            case ">=", "ge" -> order >= 0;
            case "!=", "<>", "ne" -> order != 0;
            case "", "==", "=", "eq" -> order == 0;
            default -> throw new Template.Fault("the test version takes <, <=, >, >=, == or !=");
        };
    }

    private static long[] numbers(String version) {
        return Pattern.compile("\\d{1,18}")
                .matcher(version)
                .results()
                .mapToLong(number -> Long.parseLong(number.group()))
                .toArray();
    }

    /** With the spaces that Python puts after commas and colons. */
    private static String json(@Nullable Object data) {
        if (data instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .map(entry -> json(PlainData.text(entry.getKey())) + ": " + json(entry.getValue()))
                    .collect(Collectors.joining(", ", "{", "}"));
        }
        if (data instanceof Collection<?> items) {
            return items.stream().map(AnsibleFilters::json).collect(Collectors.joining(", ", "[", "]"));
        }
        return data == null || data instanceof Number || data instanceof Boolean
                ? String.valueOf(data)
                : TextNode.valueOf(PlainData.text(data)).toString();
    }
}
