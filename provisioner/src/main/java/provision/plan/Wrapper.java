package provision.plan;

import java.util.List;
import java.util.Set;
import provision.cluster.Node;
import provision.cluster.Role;

/** A stage that goes by another's name and runs on its hosts, with needs and work of its own. */
public interface Wrapper extends Stage {
    Stage stage();

    @Override
    default String name() {
        return stage().name();
    }

    @Override
    default String summary() {
        return stage().summary();
    }

    @Override
    default Set<Role> roles() {
        return stage().roles();
    }

    @Override
    default List<String> groups() {
        return stage().groups();
    }

    @Override
    default boolean runsOn(Node node) {
        return stage().runsOn(node);
    }
}
