package provision.plan;

import java.util.Set;
import provision.cluster.Role;

/** An earlier stage that a stage waits for, and on which hosts. No roles means wherever that stage runs. */
public record Need(String stage, Scope scope, Set<Role> roles) {
    /** How many of the hosts must have passed. */
    public enum Scope {
        SAME_HOST,
        ALL,
        /** One is enough. A host that is itself among them waits for its own. */
        ANY,
        /** All have ended, well or not. A task that is itself among them waits for none. */
        ENDED,
        /** The playbook lists it earlier. The same host's must pass; every host's if either stage has no hosts. */
        LISTED
    }

    public static Need sameHost(String stage) {
        return new Need(stage, Scope.SAME_HOST, Set.of());
    }

    public static Need all(String stage, Role... roles) {
        return new Need(stage, Scope.ALL, Set.of(roles));
    }

    public static Need any(String stage, Role... roles) {
        return new Need(stage, Scope.ANY, Set.of(roles));
    }

    /** With roles, it is awaited on all their hosts. */
    public static Need listed(String stage, Set<Role> roles) {
        return new Need(stage, Scope.LISTED, roles);
    }

    public static Need ended(String stage, Role... roles) {
        return new Need(stage, Scope.ENDED, Set.of(roles));
    }
}
