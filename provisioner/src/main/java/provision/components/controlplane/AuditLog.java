package provision.components.controlplane;

import java.util.List;
import java.util.Optional;
import provision.cluster.Role;
import provision.components.Flags;
import provision.kube.Layout;
import provision.plan.Machine;
import provision.plan.Resource;
import provision.plan.Site;
import provision.plan.TextFile;

/** The apiserver's record of who did what. It holds no object's body, and its size is bounded. */
public final class AuditLog {
    public static final String FOLDER = "/var/log/kube-apiserver";
    private static final String POLICY = Layout.CONFIG + "/provision-audit-policy.yaml";

    /** A cautious figure for what gzip makes of these lines. */
    private static final int COMPRESSION = 8;

    private static final String RULES = """
            # Written by provision, which undoes edits. For another policy, set audit-policy-file in the inventory.
            apiVersion: audit.k8s.io/v1
            kind: Policy
            omitStages: [RequestReceived]
            rules:
              - level: Metadata
                resources: [{group: "", resources: [secrets]}]
              # What the cluster does all day by itself would push everything else out of the log.
              - level: None
                nonResourceURLs: ["/healthz*", "/livez*", "/readyz*", /version]
              - level: None
                verbs: [get, list, watch]
                userGroups: ["system:nodes"]
              - level: None
                verbs: [get, list, watch]
                users: ["system:apiserver", "system:kube-controller-manager", "system:kube-scheduler", "system:kube-proxy"]
              - level: None
                verbs: [get, update]
                resources: [{group: coordination.k8s.io, resources: [leases]}]
              - level: None
                verbs: [create, update, patch]
                resources: [{group: "", resources: [events]}, {group: events.k8s.io, resources: [events]}]
              - level: Metadata
            """;

    private AuditLog() {}

    /** A user who sends the events elsewhere gets none of this: our limits would delete the log's older parts. */
    public static boolean keptOn(Machine host) {
        return host.is(Role.CONTROL_PLANE)
                && !ApiServer.DAEMON.sets(host.node(), "audit-log-path", "audit-webhook-config-file");
    }

    /** The three limits are the least that the CIS benchmark accepts. */
    static Flags addTo(Flags flags, Machine host) {
        return !keptOn(host)
                ? flags
                : flags.reading("audit-policy-file", POLICY)
                        .set("audit-log-path", FOLDER + "/audit.log")
                        .set("audit-log-maxage", 30)
                        .set("audit-log-maxbackup", 10)
                        .set("audit-log-maxsize", 100)
                        .set("audit-log-compress", true);
    }

    public static List<Resource> files(Machine host) {
        return keptOn(host) && !ApiServer.DAEMON.sets(host.node(), "audit-policy-file")
                ? List.of(TextFile.restricted(POLICY, RULES))
                : List.of();
    }

    /** The bytes that it grows to: the open file, and the older ones. */
    public static long size(Site site, Machine host) {
        long file = number(site, host, "audit-log-maxsize") << 20;
        long older = number(site, host, "audit-log-maxbackup") * file;
        boolean compressed =
                !ApiServer.DAEMON.flag(site, host, "audit-log-compress").equals(Optional.of("false"));
        return file + (compressed ? older / COMPRESSION : older);
    }

    private static long number(Site site, Machine host, String flag) {
        return ApiServer.DAEMON
                .flag(site, host, flag)
                .filter(value -> value.matches("\\d{1,6}"))
                .map(Long::parseLong)
                .orElse(0L);
    }
}
