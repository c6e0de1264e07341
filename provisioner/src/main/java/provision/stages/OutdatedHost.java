package provision.stages;

import java.util.List;
import provision.components.Daemon;
import provision.components.Daemons;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.host.Probe;
import provision.plan.Change;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Resource;
import provision.plan.Site;
import provision.plan.Work;

/** A host that no {@code up} of this release has finished with. To {@code status} that is one warning, and no drift. */
final class OutdatedHost {
    private OutdatedHost() {}

    private static List<String> daemons(Site site, Machine host) {
        return Daemons.components(site, host).stream()
                .map(Daemon::name)
                .filter(host.facts().outdated()::contains)
                .toList();
    }

    static Work notice(Site site, Machine host) {
        List<String> daemons = daemons(site, host);
        Finding finding = Finding.warning(
                        "defaults-outdated",
                        "the host has an earlier release's defaults, with certificates that last one year")
                .seen("as that release defined them: " + String.join(", ", daemons)
                        + "\nuntil `up` has run, their flags and certificates are not compared with the inventory")
                .fix("run `up`, which restarts these daemons and no pod; `up --dry-run` lists its changes")
                .then("provision up");
        return daemons.isEmpty()
                ? Work.NONE
                : Work.NONE.watch(Expectation.finding("the present defaults", List.of(finding)));
    }

    /** For a resource that the earlier release made otherwise, or not at all. */
    static Resource excusing(Site site, Machine host, Resource resource) {
        return daemons(site, host).isEmpty() ? resource : new Excused(resource);
    }

    private record Excused(Resource resource) implements Resource {
        @Override
        public String name() {
            return resource.name();
        }

        @Override
        public List<Probe<?>> probes() {
            return resource.probes();
        }

        @Override
        public List<Change> compare(Observations seen) {
            return resource.compare(seen);
        }

        /** What is more than drift stays, such as a certificate's last days. */
        @Override
        public List<Finding> drift(Observations seen) {
            return resource.drift(seen).stream()
                    .filter(finding -> !finding.id().equals("drift"))
                    .toList();
        }
    }
}
