package provision.inventory;

import com.hubspot.jinjava.Jinjava;
import com.hubspot.jinjava.interpret.Context;
import com.hubspot.jinjava.interpret.JinjavaInterpreter;
import com.hubspot.jinjava.lib.filter.AdvancedFilter;
import com.hubspot.jinjava.lib.filter.Filter;
import com.hubspot.jinjava.lib.fn.ELFunctionDefinition;
import com.hubspot.jinjava.lib.fn.Functions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Charges Jinjava's expressions, loops, filters and ranges to the {@link TemplateBudget}. */
final class JinjaLimits {
    /** The filters whose numbers say how much to make. */
    private static final Set<String> COUNTING = Set.of("batch", "center", "indent", "root", "round", "slice");

    private static final Pattern WIDTH = Pattern.compile("%[^a-zA-Z%]*+");
    private static final Pattern NUMBER = Pattern.compile("\\d++");
    private static final int READS_PER_STEP = 128;

    private JinjaLimits() {}

    /** After every filter of ours has been registered. */
    static void register(Context context) {
        List.copyOf(context.getAllFilters()).forEach(filter -> context.registerFilter(new Charged(filter)));
        context.registerFunction(
                new ELFunctionDefinition("", "range", Ranges.class, "range", Object.class, Object[].class));
    }

    static JinjavaInterpreter interpreter(Jinjava engine, Context context, TemplateBudget budget) {
        return new JinjavaInterpreter(engine, context, engine.getGlobalConfig()) {
            @Override
            public @Nullable Object resolveELExpression(String expression, int line) {
                budget.check();
                Object value = super.resolveELExpression(expression, line);
                budget.spend(value);
                // A loop is paid for before it starts.
                budget.step(items(value));
                return value;
            }
        };
    }

    /** Refuses a filter or a method whose result would be too large, before it is made. */
    static void foresee(String name, @Nullable Object input, List<@Nullable Object> arguments) {
        TemplateBudget budget = budget();
        long given = budget.spend(arguments) - (long) TemplateBudget.ITEM * arguments.size();
        String text = input instanceof String string ? string : "";
        budget.spend(text);
        double largest = !COUNTING.contains(name)
                ? 0
                : arguments.stream().mapToDouble(JinjaLimits::number).max().orElse(0);
        budget.count(largest);
        switch (name) {
            case "indent" -> budget.fit(occurrences(text, "\n") * (long) largest);
            case "join" -> budget.fit((items(input) + text.length()) * given);
            case "replace" ->
                budget.fit(arguments.isEmpty() ? 0 : occurrences(text, PlainData.text(arguments.get(0))) * given);
            case "format" -> {
                budget.fit(occurrences(text, "%") * given);
                budget.count(WIDTH.matcher(text)
                        .results()
                        .flatMap(field -> NUMBER.matcher(field.group()).results())
                        .mapToDouble(width -> number(width.group()))
                        .sum());
            }
            default -> {}
        }
    }

    /** A text for a regular expression, which may read it over and over. */
    static CharSequence metered(String text) {
        TemplateBudget budget = budget();
        return new CharSequence() {
            private long reads;

            @Override
            public char charAt(int index) {
                if (++reads % READS_PER_STEP == 0) {
                    budget.step(1);
                }
                return text.charAt(index);
            }

            @Override
            public int length() {
                return text.length();
            }

            @Override
            public CharSequence subSequence(int start, int end) {
                return text.subSequence(start, end);
            }

            @Override
            public String toString() {
                return text;
            }
        };
    }

    static String without(String regex, String text) {
        return Pattern.compile(regex).matcher(metered(text)).replaceFirst("");
    }

    static TemplateBudget budget() {
        return JinjaRun.current().template().names().budget();
    }

    private static long items(@Nullable Object value) {
        return value instanceof Collection<?> list ? list.size() : value instanceof Map<?, ?> map ? map.size() : 0;
    }

    private static long occurrences(String text, String part) {
        return part.isEmpty()
                ? text.length() + 1
                : (text.length() - text.replace(part, "").length()) / part.length();
    }

    private static double number(@Nullable Object value) {
        String text = String.valueOf(value).strip();
        return text.matches("[-+]?\\d++(?:\\.\\d++)?(?:[eE][-+]?\\d++)?") ? Math.abs(Double.parseDouble(text)) : 0;
    }

    private record Charged(Filter filter) implements AdvancedFilter {
        @Override
        public String getName() {
            return filter.getName();
        }

        @Override
        public @Nullable Object filter(
                @Nullable Object input, JinjavaInterpreter interpreter, Object[] arguments, Map<String, Object> named) {
            List<@Nullable Object> all = new ArrayList<>(Arrays.asList(arguments));
            all.addAll(named.values());
            foresee(getName(), input, all);
            Object result = filter.filter(input, interpreter, arguments, named);
            budget().spend(result);
            return result;
        }
    }

    /** Public, as Jinjava calls it by reflection. */
    public static final class Ranges {
        private Ranges() {}

        /** Jinjava's own cuts a long range short without a word. */
        public static List<Integer> range(Object first, Object... rest) {
            List<Integer> numbers = Functions.range(first, rest);
            budget().count(numbers.size());
            budget().spend(numbers);
            return numbers;
        }
    }
}
