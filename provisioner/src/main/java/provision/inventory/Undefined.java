package provision.inventory;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.diagnostic.Spelling;

/** Stands for what a template names and nobody has set. It is an error unless the template provides for it. */
final class Undefined {
    private static final String ID = "template-undefined";

    private final String name;
    private final boolean key;
    private final @Nullable Failure cause;
    private boolean excused;

    private Undefined(String name, boolean key, @Nullable Failure cause) {
        this.name = name;
        this.key = key;
        this.cause = cause;
    }

    static Undefined variable(String name) {
        return new Undefined(name, false, null);
    }

    static Undefined key(String name) {
        return new Undefined(name, true, null);
    }

    /** Throws the failure unless it is about something undefined. */
    static Undefined behind(Failure failure) {
        if (!failure.findings().get(0).id().equals(ID)) {
            throw failure;
        }
        return new Undefined("", false, failure);
    }

    /** Whether the value is undefined, which then no longer counts as an error. */
    static boolean excuse(@Nullable Object value) {
        if (value instanceof Undefined undefined) {
            undefined.excused = true;
            return true;
        }
        return false;
    }

    boolean excused() {
        return excused;
    }

    Failure failure(String subject, Origin origin, Template.Names names) {
        if (cause != null) {
            return cause;
        }
        // A key may be computed from a secret, whereas a variable's name is always written out.
        String shown = key && names.secret() ? "a key" : key ? "the key " + name : name;
        Finding finding = Finding.error("template-undefined", subject + " uses " + shown + ", which is not defined")
                .from(origin);
        if (key) {
            return new Failure(finding.seen("the map or list has no such entry")
                    .fix("correct the key, or add | default(...) after it"));
        }
        Optional<String> meant = Spelling.nearest(name, names.defined());
        if (name.matches("ansible_(?!(ssh_|become|user$|port$|password$)).*")) {
            return new Failure(finding.seen("it looks like a fact, and facts are not gathered from hosts")
                    .fix("write the value out for each host; ip and flannel_interface are worked out if left unset"));
        }
        return new Failure(finding.seen("neither the inventory nor -e sets it; the defaults of roles are not read")
                .fix(meant.map(near -> "did you mean " + near + "? Otherwise ").orElse("") + "set " + name
                        + ", or put !unsafe before a value whose braces are plain text"));
    }

    @Override
    public String toString() {
        return "";
    }
}
