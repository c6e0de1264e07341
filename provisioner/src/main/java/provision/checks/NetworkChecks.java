package provision.checks;

import java.util.List;
import provision.components.node.WayToApi;
import provision.plan.Check;

/** The network family of preflight checks. */
final class NetworkChecks {
    private NetworkChecks() {}

    static List<Check> all() {
        return List.of(
                new RouteOverlap(),
                new NodeLinks(),
                new IptablesBackEnds(),
                new ForwardRules(),
                new OpenPaths(),
                new WayToApi());
    }
}
