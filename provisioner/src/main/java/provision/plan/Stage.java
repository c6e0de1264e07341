package provision.plan;

import java.util.Set;
import provision.cluster.Role;

/** A named part of {@code up}. It describes what it wants; the engine acts. */
public interface Stage {
    String name();

    /** One line for {@code provision stages}. */
    String summary();

    /** The roles whose hosts it runs on; empty for a stage that runs once for the whole cluster. */
    Set<Role> roles();

    /** The stages that must come before it. */
    Set<String> prerequisites();
}
