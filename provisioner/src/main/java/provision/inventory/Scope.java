package provision.inventory;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Failure;
import provision.diagnostic.Origin;

/**
 * One host's variables as Ansible would use them. Only those that are asked for get evaluated, so other tools' may hold
 * anything. Each method throws a {@link Failure} that names the file and line at fault.
 */
public final class Scope {
    private final String host;
    private final Evaluator evaluator;

    /** It is secret if something encrypted, or a password, went into it. */
    public record Evaluated(Value value, boolean secret) {}

    /** It is secret if something encrypted, or a password, went into it. */
    public record Rendered(String text, boolean secret) {
        @Override
        public String toString() {
            return secret ? "********" : text;
        }
    }

    Scope(String host, Evaluator evaluator) {
        this.host = host;
        this.evaluator = evaluator;
    }

    public Evaluated evaluate(Variable variable) {
        return evaluator.evaluate(host, variable);
    }

    /**
     * A text as Ansible's template module renders it.
     *
     * @param origin the text's file, and the line on which it starts there (0 for a whole file)
     */
    public Rendered render(String template, Origin origin) {
        return evaluator.render(host, template, origin);
    }

    /** The text of a file on this machine, decrypted if Vault has encrypted it. */
    public Rendered file(Path path) {
        return evaluator.file(host, path);
    }

    /** Has the secrets among values that go to another program's templates masked, also where those encode them. */
    public void conceal(Value values) {
        evaluator.conceal(values);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Scope scope && scope.host.equals(host);
    }

    @Override
    public int hashCode() {
        return host.hashCode();
    }

    @Override
    public String toString() {
        return "the variables of " + host;
    }
}
