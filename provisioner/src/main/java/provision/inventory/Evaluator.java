package provision.inventory;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.diagnostic.SecretNames;
import provision.diagnostic.SecretText;

/** Evaluates the variables of an inventory's hosts on demand, each once, and follows what is secret. */
final class Evaluator {
    private static final Pattern FLAG_VALUE = Pattern.compile("--[\\w.-]+=['\"]?(?!true\\b|false\\b)([^\\s'\"]+)");
    private static final int MAX_DEPTH = 50;

    private final Vault vault;
    private final MagicVariables magic;
    private final Map<Use, Scope.Evaluated> known = new HashMap<>();
    private final TemplateBudget budget = new TemplateBudget();
    private final List<Use> open = new ArrayList<>();
    /** Whether the evaluation under way has touched a secret. */
    private boolean secret;

    private record Use(String host, Origin variable) {}

    Evaluator(Vault vault, MagicVariables magic) {
        this.vault = vault;
        this.magic = magic;
    }

    synchronized Scope.Evaluated evaluate(String host, Variable variable) {
        return budgeted(variable.origin(), () -> variable(host, variable));
    }

    synchronized Scope.Rendered file(String host, Path path) {
        secret = false;
        String text = new Names(host).file(path);
        return new Scope.Rendered(text, secret);
    }

    synchronized Scope.Rendered render(String host, String text, Origin origin) {
        secret = false;
        if (!Template.isOne(text)) {
            return new Scope.Rendered(text, false);
        }
        return budgeted(origin, () -> {
            String rendered = new Template(text, origin, new Names(host)).text();
            budget.keep(rendered);
            return new Scope.Rendered(rendered, secret);
        });
    }

    void conceal(Value values) {
        for (String text : SecretPlaces.secrets("values", values)) {
            vault.redaction().add(text);
            vault.redaction().add(Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8)));
        }
    }

    private <T> T budgeted(Origin origin, Supplier<T> evaluation) {
        budget.begin(origin);
        try {
            return evaluation.get();
        } catch (OutOfMemoryError | StackOverflowError e) {
            // One expression can grow this far between two looks at the budget. What it made is garbage by now.
            throw budget.refuse("it needs more memory than there is");
        }
    }

    private Scope.Evaluated variable(String host, Variable variable) {
        Use use = new Use(host, variable.origin());
        Scope.Evaluated result = known.get(use);
        if (result == null) {
            enter(use);
            boolean outer = secret;
            secret = vault.covers(variable.origin());
            try {
                budget.keep(variable.value());
                Value value = expand(host, variable.value(), variable.name(), variable.name());
                List<String> held = SecretPlaces.secrets(variable.name(), value);
                boolean named = SecretNames.matches(variable.name()) && !held.isEmpty();
                // A login's password goes into no text unless a template puts it there, and is often the user's name.
                if (!(named && value instanceof Value.Scalar word && SecretText.isPlainWord(word.text()))) {
                    held.forEach(vault.redaction()::add);
                }
                result = new Scope.Evaluated(value, secret || named);
            } finally {
                secret = outer;
                open.remove(open.size() - 1);
            }
            known.put(use, result);
        }
        secret |= result.secret();
        return result;
    }

    private void enter(Use use) {
        if (open.contains(use)) {
            String ring = open.subList(open.indexOf(use), open.size()).stream()
                    .map(step -> step.variable().variable())
                    .collect(Collectors.joining(" uses "));
            throw new Failure(Finding.error("template-cycle", use.variable().variable() + " is defined by itself")
                    .seen(ring + " uses " + use.variable().variable())
                    .from(use.variable())
                    .fix("give one of them a value of its own; a definition cannot build on one that it overrides"));
        }
        if (open.size() >= MAX_DEPTH) {
            throw new Failure(Finding.error("template-cycle", "variables refer to each other too deeply")
                    .seen("a chain of more than " + MAX_DEPTH)
                    .from(open.get(0).variable())
                    .fix("write the value out"));
        }
        open.add(use);
    }

    /** @param place the name by which this part of the variable is judged to be secret */
    private Value expand(String host, Value value, String name, String place) {
        if (value instanceof Value.Sequence list) {
            List<Value> items = new ArrayList<>();
            list.items()
                    .forEach(item -> items.add(expand(host, item, name, SecretPlaces.of(place, list, items.size()))));
            return new Value.Sequence(List.copyOf(items), list.origin());
        }
        if (value instanceof Value.Mapping map) {
            Map<String, Value> entries = new LinkedHashMap<>();
            map.entries()
                    .forEach((key, entry) ->
                            entries.put(key, expand(host, entry, name, SecretPlaces.of(place, map, key))));
            return new Value.Mapping(Collections.unmodifiableMap(entries), map.keyOrigins(), map.origin());
        }
        boolean outer = secret;
        secret = vault.covers(value.origin());
        Value result = scalar(host, (Value.Scalar) value, name, place);
        if (secret) {
            hide(result);
        }
        secret |= outer;
        return result;
    }

    private Value scalar(String host, Value.Scalar scalar, String name, String place) {
        Origin origin = new Origin(scalar.origin().file(), scalar.origin().line(), name);
        if (scalar.type() == Value.Type.VAULT) {
            secret = true;
            return new Value.Scalar(vault.open(scalar.text(), name, origin), Value.Type.LITERAL, scalar.origin());
        }
        if (scalar.type() == Value.Type.STRING && Template.isOne(scalar.text())) {
            try {
                Object data = new Template(scalar.text(), origin, new Names(host)).value();
                budget.keep(data);
                return PlainData.toValue(data, scalar.origin());
            } catch (Failure failure) {
                boolean unquotable =
                        SecretNames.matches(place) || SecretText.holds(scalar.text()) || vault.covers(origin);
                throw unquotable ? Template.unquoted(failure) : failure;
            }
        }
        return scalar;
    }

    private void hide(Value value) {
        if (value instanceof Value.Sequence list) {
            list.items().forEach(this::hide);
        } else if (value instanceof Value.Mapping map) {
            map.entries().values().forEach(this::hide);
        } else if (value instanceof Value.Scalar scalar && !scalar.isNull() && scalar.type() != Value.Type.BOOLEAN) {
            vault.redaction().add(scalar.text());
            // A line of flags is taken apart before it is used.
            FLAG_VALUE
                    .matcher(scalar.text())
                    .results()
                    .forEach(flag -> vault.redaction().add(flag.group(1)));
        }
    }

    /** What the templates of one host can see. */
    private final class Names implements Template.Names {
        private final String host;

        Names(String host) {
            this.host = host;
        }

        @Override
        public @Nullable Object get(String name) {
            if (name.equals("hostvars")) {
                return (Template.Lazy) other -> magic.has(other) ? new Names(other) : Undefined.key(other);
            }
            Variable variable = magic.variable(host, name);
            if (variable == null) {
                return magic.get(host, name);
            }
            try {
                Scope.Evaluated result = variable(host, variable);
                budget.spend(result.value());
                if (result.secret()) {
                    SecretPlaces.secrets(name, result.value()).forEach(vault.redaction()::add);
                }
                return PlainData.of(result.value());
            } catch (Failure failure) {
                // What rests on an undefined variable is undefined itself, so "default" can still stand in.
                return Undefined.behind(failure);
            }
        }

        @Override
        public String file(Path path) {
            String text = vault.read(path);
            if (vault.covers(new Origin(path.toString(), 0, ""))) {
                secret = true;
                vault.redaction().add(text);
            }
            return text;
        }

        @Override
        public Set<String> defined() {
            return magic.variables(host).keySet();
        }

        @Override
        public void printed(String text) {
            if (secret) {
                vault.redaction().add(text);
            }
        }

        @Override
        public void entry(String key, String value) {
            if (SecretNames.holds(key, value)) {
                secret = true;
                vault.redaction().add(value);
            }
        }

        @Override
        public TemplateBudget budget() {
            return budget;
        }

        @Override
        public boolean secret() {
            return secret;
        }
    }
}
