package provision.inventory;

import com.hubspot.jinjava.el.JinjavaInterpreterResolver;
import com.hubspot.jinjava.el.ext.NamedParameter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import jinjava.javax.el.CompositeELResolver;
import jinjava.javax.el.ELContext;
import jinjava.javax.el.ELResolver;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Failure;

/** Entries and methods as Python has them. Left to Jinjava, {@code split('.')} would be Java's, with a regex. */
final class PythonAccess extends CompositeELResolver {
    private static final int MOST_PIECES = TemplateBudget.MAX_SIZE / TemplateBudget.ITEM + 1;

    static ELResolver resolver() {
        PythonAccess access = new PythonAccess();
        access.add(JinjavaInterpreterResolver.DEFAULT_RESOLVER_READ_ONLY);
        return access;
    }

    /** An {@link Undefined} if there is none. */
    static @Nullable Object entry(@Nullable Object base, String key) {
        if (base instanceof Undefined) {
            return base;
        }
        if (base instanceof Template.Lazy lazy) {
            return lazy.get(key);
        }
        if (base instanceof Map<?, ?> map && map.containsKey(key)) {
            return map.get(key);
        }
        if ((base instanceof List<?> || base instanceof String) && key.matches("-?\\d{1,9}")) {
            List<@Nullable Object> items = PlainData.items(base);
            int index = Integer.parseInt(key) + (key.startsWith("-") ? items.size() : 0);
            if (index >= 0 && index < items.size()) {
                return items.get(index);
            }
        }
        return Undefined.key(key);
    }

    @Override
    public @Nullable Object getValue(ELContext context, @Nullable Object base, Object property) {
        if (!(base instanceof Undefined
                || base instanceof Template.Lazy
                || base instanceof Map<?, ?>
                || base instanceof List<?>
                || base instanceof String)) {
            return super.getValue(context, base, property);
        }
        context.setPropertyResolved(true);
        JinjaRun run = JinjaRun.current();
        Object value = run.guarded(() -> entry(base, String.valueOf(property)));
        if (value instanceof String text) {
            run.template().names().entry(String.valueOf(property), text);
        }
        return value;
    }

    @Override
    public @Nullable Object invoke(ELContext context, Object base, Object method, Class<?>[] types, Object[] given) {
        JinjaRun run = JinjaRun.current();
        String name = String.valueOf(method);
        if (base instanceof Map<?, ?> || base instanceof List<?> || base instanceof String) {
            // Jinjava has just looked for an entry of the method's name.
            run.excuseLast();
        }
        boolean ours = base instanceof JinjaRun
                || base instanceof String
                || base instanceof Undefined
                || (base instanceof Map<?, ?> && name.equals("get"));
        if (base instanceof Collection<?> list) {
            JinjaLimits.budget().spend(given);
            JinjaLimits.budget().fit((long) list.size() * TemplateBudget.ITEM);
        }
        if (!ours && !(base instanceof Number)) {
            return super.invoke(context, base, method, types, given);
        }
        context.setPropertyResolved(true);
        List<@Nullable Object> arguments = new ArrayList<>();
        Map<String, @Nullable Object> named = new HashMap<>();
        for (Object argument : given) {
            if (argument instanceof NamedParameter parameter) {
                named.put(parameter.getName(), parameter.getValue());
            } else {
                arguments.add(argument);
            }
        }
        Call call = new Call(base, arguments, named);
        return run.guarded(() -> {
            if (base instanceof Map<?, ?> map) {
                return map.containsKey(call.text(0, "")) ? map.get(call.text(0, "")) : call.get(1, "default");
            }
            if (base instanceof String text) {
                // A separator's join is a list's join, the other way round.
                JinjaLimits.foresee(
                        name,
                        name.equals("join") ? call.get(0, "") : text,
                        name.equals("join") ? List.of(text) : arguments);
                return ofText(text, name, call);
            }
            if (base instanceof Number) {
                throw new Template.Fault("the method " + name + " is not known");
            }
            return base instanceof JinjaRun ? lookup(run.template(), call) : base;
        });
    }

    static Object ofText(String text, String method, Call call) {
        String first = call.text(0, "sep");
        return switch (method) {
            case "split" -> {
                int limit = call.get(1, "maxsplit") instanceof Number most ? most.intValue() + 1 : -1;
                // With this many pieces, the budget refuses the result.
                limit = limit < 1 || limit > MOST_PIECES ? MOST_PIECES : limit;
                yield first.isEmpty() && text.isBlank()
                        ? List.of()
                        : List.of(
                                first.isEmpty()
                                        ? text.strip().split("\\s+", limit)
                                        : text.split(Pattern.quote(first), limit));
            }
            case "startswith" -> text.startsWith(first);
            case "endswith" -> text.endsWith(first);
            case "lower" -> text.toLowerCase(Locale.ROOT);
            case "upper" -> text.toUpperCase(Locale.ROOT);
            case "strip", "lstrip", "rstrip" -> {
                String run = first.isEmpty() ? "\\s+" : "[" + Pattern.quote(first) + "]+";
                String left = method.equals("rstrip") ? text : text.replaceFirst("^" + run, "");
                yield method.equals("lstrip") ? left : JinjaLimits.without(run + "\\z", left);
            }
            case "replace" -> text.replace(first, call.text(1, "new"));
            case "join" ->
                PlainData.items(call.get(0, "")).stream().map(PlainData::text).collect(Collectors.joining(text));
            default -> throw new Template.Fault("the method " + method + " is not known");
        };
    }

    private static @Nullable Object lookup(Template template, Call call) {
        String plugin = call.text(0, "").replaceFirst("^ansible\\.builtin\\.", "");
        String term = call.text(1, "");
        return switch (plugin) {
            case "env" -> Objects.requireNonNullElse(System.getenv(term), call.text(2, "default"));
            case "file" -> {
                try {
                    yield template.names()
                            .file(UserPath.of(term, template.origin()))
                            .stripTrailing();
                } catch (Failure failure) {
                    throw new Failure(failure.findings().stream()
                            .map(finding -> finding.from(template.origin()))
                            .toList());
                }
            }
            case "vars" -> template.names().get(term);
            default -> throw new Template.Fault("the lookup " + plugin + " is not supported: only env, file and vars");
        };
    }
}
