package provision.rotation;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.addons.SetRecord;
import provision.components.controlplane.ApiServer;
import provision.components.controlplane.AuditLog;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.RoleBinding;
import provision.plan.Machine;

/**
 * A running pod that calls the API, and so may hold a CA or a token in its memory.
 *
 * @param workload as kubectl names it, such as deployment/web; the pod itself if nothing would roll it
 * @param containers the starts of their ids, which a restart changes
 */
record ApiClient(String namespace, String workload, List<String> containers) {
    private static final Probe<String> PODS =
            Probe.text(Script.of("api-clients")).within(Duration.ofMinutes(2)).viaApi();
    private static final int SHORT_ID = 12;

    static List<Probe<?>> probes(Machine host) {
        return Stream.<Probe<?>>concat(Stream.of(PODS, SetRecord.ALL, audited(host)), RoleBinding.ALL.stream())
                .toList();
    }

    static Probe<String> audited(Machine host) {
        return Probe.text(Script.of(
                "audited-pods",
                ApiServer.DAEMON.given(host.node(), "audit-log-path").orElse(AuditLog.FOLDER + "/audit.log")));
    }

    /**
     * Nearly every pod is given a token, and few use it. Those count whose account has a role, whose token an audit log has
     * seen, or that ask for the CA by name.
     */
    static List<ApiClient> among(Observations seen, Set<String> auditedPods) {
        Set<String> bound = RoleBinding.all(seen).stream()
                .filter(binding -> !binding.isDefault())
                .flatMap(binding -> binding.subjects().stream())
                .collect(Collectors.toSet());
        return seen.known(PODS, "the pods")
                .orElse("")
                .lines()
                .map(line -> line.split("\\|", -1))
                .filter(pod -> List.of(pod[8].split(" ", -1)).contains("kube-root-ca.crt")
                        || auditedPods.contains(pod[2])
                        || (!pod[7].isEmpty()
                                && Stream.of(
                                                RoleBinding.account(pod[0], pod[3]),
                                                "system:serviceaccounts",
                                                "system:serviceaccounts:" + pod[0])
                                        .anyMatch(bound::contains)))
                .map(pod -> new ApiClient(pod[0], workload(pod[1], pod[4], pod[5], pod[6]), ids(pod[9])))
                .toList();
    }

    /** The containers of all running pods. */
    static Set<String> running(Observations seen) {
        return seen.known(PODS, "the pods")
                .orElse("")
                .lines()
                .flatMap(line -> ids(line.substring(line.lastIndexOf('|') + 1)).stream())
                .collect(Collectors.toSet());
    }

    static List<Probe<?>> runningProbes() {
        return List.of(PODS);
    }

    private static String workload(String pod, String ownerKind, String owner, String hash) {
        return switch (ownerKind) {
            case "DaemonSet", "StatefulSet" -> ownerKind.toLowerCase(Locale.ROOT) + "/" + owner;
            case "ReplicaSet" ->
                owner.endsWith("-" + hash) ? "deployment/" + owner.substring(0, owner.lastIndexOf('-')) : "pod/" + pod;
            default -> "pod/" + pod;
        };
    }

    private static List<String> ids(String listed) {
        return Pattern.compile("://(\\w{" + SHORT_ID + "})")
                .matcher(listed)
                .results()
                .map(id -> id.group(1))
                .toList();
    }

    /** Whether it is CoreDNS or of an add-on. */
    boolean isOurs(Observations seen) {
        return title().equals("kube-system/deployment/coredns")
                || seen.known(SetRecord.ALL, "the add-ons").orElse(Map.of()).values().stream()
                        .anyMatch(set -> set.isAddOnWith(title()));
    }

    String title() {
        return namespace + "/" + workload;
    }

    boolean hasAny(Collection<String> ids) {
        return containers.stream().anyMatch(ids::contains);
    }

    String restartCommand() {
        return "kubectl -n " + namespace
                + (workload.startsWith("pod/")
                        ? " delete " + workload + "   # and make it anew, if nothing else does"
                        : " rollout restart " + workload);
    }
}
