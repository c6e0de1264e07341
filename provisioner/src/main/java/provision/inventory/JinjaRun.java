package provision.inventory;

import com.hubspot.jinjava.Jinjava;
import com.hubspot.jinjava.JinjavaConfig;
import com.hubspot.jinjava.LegacyOverrides;
import com.hubspot.jinjava.interpret.Context;
import com.hubspot.jinjava.interpret.JinjavaInterpreter;
import com.hubspot.jinjava.interpret.OutputTooBigException;
import com.hubspot.jinjava.interpret.TemplateError;
import com.hubspot.jinjava.tree.output.RenderedOutputNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Failure;

/** One template's pass through Jinjava, which by itself takes every mistake for an empty string. */
final class JinjaRun {
    static final String SELF = "provision_run";
    private static final Jinjava JINJAVA = engine();
    private static final Pattern LIST_OR_MAP = Pattern.compile("(?s)\\s*(\\[\\s*['\"{\\]].*|\\{\\s*['\"}].*)");

    private final Template template;
    private final boolean variable;
    private final JinjavaInterpreter interpreter;
    private final Map<Undefined, Integer> missing = new LinkedHashMap<>();
    private final List<@Nullable Object> printed = new ArrayList<>();
    private @Nullable Failure failure;

    /** @param variable whether it is the value of a variable, and not a file */
    JinjaRun(Template template, boolean variable) {
        this.template = template;
        this.variable = variable;
        Context context = new Context(JINJAVA.getGlobalContext());
        interpreter = JinjaLimits.interpreter(JINJAVA, context, template.names().budget());
    }

    static JinjaRun current() {
        return (JinjaRun) Objects.requireNonNull(
                JinjavaInterpreter.getCurrent().getContext().get(SELF));
    }

    Template template() {
        return template;
    }

    @Nullable
    Object result() {
        String output = render(JinjaSource.of(template, variable));
        template.names().budget().check();
        if (interpreter.getErrorsCopy().stream().anyMatch(JinjaRun::isTooBig)) {
            template.names().budget().fit(Long.MAX_VALUE);
        }
        for (Map.Entry<Undefined, Integer> entry : missing.entrySet()) {
            if (!entry.getKey().excused()) {
                throw template.failure(entry.getKey(), entry.getValue());
            }
        }
        if (failure != null) {
            throw failure;
        }
        interpreter.getContext().getResolvedValues().forEach(this::requireKnown);
        for (TemplateError error : interpreter.getErrorsCopy()) {
            throw template.failure(describe(error), error.getLineno());
        }
        if (variable && printed.size() == 1 && PlainData.text(printed.get(0)).equals(output.strip())) {
            return printed.get(0) instanceof String ? output : printed.get(0);
        }
        // Ansible takes what a loop prints for a list or a map if it looks like one.
        boolean built = variable
                && template.source().contains("{%")
                && LIST_OR_MAP.matcher(output).matches();
        return built ? PlainData.of(YamlFile.parse(template.origin().file(), output)) : output;
    }

    /** Runs code of ours for Jinjava, which would swallow its exceptions, and notes what comes out undefined. */
    @Nullable
    Object guarded(Supplier<@Nullable Object> step) {
        try {
            Object value = step.get();
            if (value instanceof Undefined undefined) {
                missing.putIfAbsent(undefined, interpreter.getLineNumber());
            }
            return value;
        } catch (Failure e) {
            failure = Objects.requireNonNullElse(failure, e);
        } catch (Template.Fault e) {
            failure = Objects.requireNonNullElse(
                    failure, template.failure(String.valueOf(e.getMessage()), interpreter.getLineNumber()));
        }
        return null;
    }

    /** Takes back the last lookup that found nothing. */
    void excuseLast() {
        missing.keySet().stream().reduce((earlier, later) -> later).ifPresent(Undefined::excuse);
    }

    private String render(String source) {
        Context context = interpreter.getContext();
        context.put(SELF, this);
        context.setDynamicVariableResolver(name -> guarded(() -> named(name)));
        context.setExpressionStrategy((token, inner) -> {
            Object value = inner.resolveELExpression(token.getExpr(), token.getLineNumber());
            printed.add(value);
            if (variable && value instanceof String text) {
                template.names().printed(text);
            }
            return new RenderedOutputNode(Objects.toString(guarded(() -> PlainData.text(value)), ""));
        });
        try (var current = JinjavaInterpreter.closeablePushCurrent(interpreter).get()) {
            return current.value().render(source);
        } catch (RuntimeException e) {
            template.names().budget().fit(e instanceof OutputTooBigException ? Long.MAX_VALUE : 0);
            throw template.failure("it is not valid Jinja", interpreter.getLineNumber());
        }
    }

    private static boolean isTooBig(TemplateError error) {
        return error.getReason() == TemplateError.ErrorReason.OUTPUT_TOO_BIG
                || error.getException() instanceof OutputTooBigException;
    }

    private @Nullable Object named(String name) {
        return name.equals("None") || name.equals("none")
                ? null
                : template.names().get(name);
    }

    private void requireKnown(String resolved) {
        String name = resolved.substring(resolved.indexOf(':') + 1);
        if (resolved.startsWith("filter:") && interpreter.getContext().getFilter(name) == null) {
            throw unknown("filter", name);
        }
        if (resolved.startsWith("exptest:") && interpreter.getContext().getExpTest(name) == null) {
            throw unknown("test", name);
        }
    }

    private Failure unknown(String kind, String name) {
        Matcher use = Pattern.compile("(\\||\\bis|\\bnot)\\s*[\\w.]*" + Pattern.quote(name))
                .matcher(template.source());
        return template.failure(
                "the " + kind + " " + name + " is not known",
                use.find() ? InputFile.lineAt(template.source(), use.start()) : 1);
    }

    /** Jinjava's own messages quote the template and its values. */
    private static String describe(TemplateError error) {
        Matcher function =
                Pattern.compile("Could not resolve function '(\\w+)'").matcher(String.valueOf(error.getMessage()));
        if (function.find()) {
            return "the function " + function.group(1) + " is not known";
        }
        return error.getReason() == TemplateError.ErrorReason.SYNTAX_ERROR
                ? "it is not valid Jinja"
                : "an operator or a filter got a value that it cannot work on";
    }

    private static Jinjava engine() {
        Jinjava jinjava = new Jinjava(JinjavaConfig.newBuilder()
                .withElResolver(PythonAccess.resolver())
                .withNestedInterpretationEnabled(false)
                .withTrimBlocks(true)
                .withKeepTrailingNewline(true)
                .withMaxOutputSize(TemplateBudget.MAX_SIZE)
                .withRangeLimit(TemplateBudget.MAX_COUNT + 1)
                .withLegacyOverrides(LegacyOverrides.newBuilder()
                        .withEvaluateMapKeys(true)
                        .withIterateOverMapKeys(true)
                        .withUseNaturalOperatorPrecedence(true)
                        .withParseWhitespaceControlStrictly(true)
                        .withUseTrimmingForNotesAndExpressions(true)
                        .withKeepNullableLoopValues(true)
                        .build())
                .build());
        AnsibleFilters.register(jinjava.getGlobalContext());
        JinjaLimits.register(jinjava.getGlobalContext());
        return jinjava;
    }
}
