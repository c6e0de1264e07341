package provision.inventory;

import java.nio.file.Path;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;

/** One text with Jinja in it. No finding quotes it, since it may hold a password. */
record Template(String source, Origin origin, Names names) {
    private static final Pattern REFERENCE = Pattern.compile("\\{\\{ *(?!(?i:true|false|none)\\b)([A-Za-z_]\\w*) *}}");

    /** A map whose entries are evaluated only when they are asked for. */
    interface Lazy {
        /** An {@link Undefined} if there is no such entry. */
        @Nullable
        Object get(String name);
    }

    /** The variables and files that a template can see. */
    interface Names extends Lazy {
        String file(Path path);

        Set<String> defined();

        /** Whether a secret has been read so far. */
        boolean secret();

        /** Takes note of a part of the result, which may turn up later without the rest. */
        void printed(String text);

        /** Takes note of a map's entry that was read, which may be secret though the map is not. */
        void entry(String key, String value);

        TemplateBudget budget();
    }

    /** A mistake in a template. The message is ours, and holds no value. */
    static final class Fault extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Fault(String message) {
            super(message);
        }
    }

    static boolean isOne(String text) {
        return text.contains("{{") || text.contains("{%") || (text.contains("{#") && text.contains("#}"));
    }

    /** As the value of a variable: an expression that stands alone keeps its type. */
    @Nullable
    Object value() {
        Matcher whole = REFERENCE.matcher(source);
        if (whole.matches() && !source.contains("hostvars")) {
            return named(whole.group(1), 0);
        }
        return onlyReferences() ? substituted() : new JinjaRun(this, true).result();
    }

    String text() {
        return onlyReferences() ? substituted() : PlainData.text(new JinjaRun(this, false).result());
    }

    /** @param line counted from 1 within the text */
    Failure failure(String seen, int line) {
        return new Failure(Finding.error("inventory-template", subject() + " cannot be evaluated")
                .seen(seen)
                .from(at(line))
                .fix("correct the template, or write the value out; if the braces are plain text, put !unsafe before"
                        + " the value or {% raw %} around them"));
    }

    Failure failure(Undefined undefined, int line) {
        return undefined.failure(subject(), at(line), names);
    }

    /** The same failure without the names that it quotes: a password may only look like a template. */
    static Failure unquoted(Failure failure) {
        Finding fault = failure.findings().get(0);
        boolean undefined = fault.id().equals("template-undefined");
        if (!undefined && !fault.id().equals("inventory-template")) {
            return failure;
        }
        Origin origin = Objects.requireNonNull(fault.from());
        return new Failure(Finding.error(
                        fault.id(),
                        origin.variable() + (undefined ? " uses a name that is not defined" : " cannot be evaluated"))
                .seen("no part of it is shown, as it stands for a secret")
                .from(origin)
                .fix((undefined ? "set the variable that it names" : "correct the template")
                        + "; if the braces are part of the secret, put !unsafe before the value"));
    }

    /** Most templates only name other variables, and these do not wait for Jinjava to load. */
    private boolean onlyReferences() {
        return !source.contains("{{{")
                && !source.contains("hostvars")
                && !isOne(REFERENCE.matcher(source).replaceAll(" "));
    }

    private String substituted() {
        StringBuilder result = new StringBuilder();
        Matcher reference = REFERENCE.matcher(source);
        while (reference.find()) {
            String text = PlainData.text(named(reference.group(1), reference.start()));
            names.budget().fit((long) result.length() + text.length());
            reference.appendReplacement(result, "");
            result.append(text);
        }
        return reference.appendTail(result).toString();
    }

    private @Nullable Object named(String name, int offset) {
        Object value = names.get(name);
        if (value instanceof Undefined undefined) {
            throw failure(undefined, InputFile.lineAt(source, offset));
        }
        return value;
    }

    private String subject() {
        return origin.variable().isEmpty() ? "the template" : origin.variable();
    }

    /** YAML may have folded a variable's lines, so only a file's are counted. */
    private Origin at(int line) {
        return origin.variable().isEmpty()
                ? new Origin(origin.file(), Math.max(1, origin.line()) + Math.max(1, line) - 1, "")
                : origin;
    }
}
