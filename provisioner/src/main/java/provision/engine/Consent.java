package provision.engine;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import provision.cluster.Role;
import provision.diagnostic.Finding;
import provision.host.HostRecord;
import provision.plan.Machine;
import provision.plan.Site;

/** Puts a procedure's question. Names mean only what the inventory says, so it shows where they lead. */
final class Consent {
    private static final int MOST_HOSTS = 20;

    private Consent() {}

    static boolean given(Request request, Site site, List<Finding> preflight) {
        return request.procedure()
                .question(site, preflight)
                .map(question -> request.consent().test(question + "\n" + subject(site)))
                .orElse(true);
    }

    static String subject(Site site) {
        List<Machine> hosts = site.targeted();
        List<String> ids = hosts.stream()
                .flatMap(host -> host.record().stream())
                .map(HostRecord::clusterId)
                .distinct()
                .toList();
        return (ids.isEmpty() ? "Hosts in no cluster" : "Cluster " + String.join(" and ", ids)) + ": "
                + hosts.stream()
                        .sorted(Comparator.comparing(host -> !host.is(Role.CONTROL_PLANE)))
                        .limit(MOST_HOSTS)
                        .map(Consent::place)
                        .collect(Collectors.joining(", "))
                + (hosts.size() > MOST_HOSTS ? ", and " + (hosts.size() - MOST_HOSTS) + " more." : ".");
    }

    private static String place(Machine host) {
        String dialled = host.node().ssh().address();
        return host.name() + " at " + host.ip() + (dialled.equals(host.ip()) ? "" : " (" + dialled + ")");
    }
}
