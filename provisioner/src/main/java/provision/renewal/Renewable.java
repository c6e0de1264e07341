package provision.renewal;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import provision.checks.CertificateLife;
import provision.cluster.Role;
import provision.diagnostic.Finding;
import provision.host.HostRecord;
import provision.host.Observations;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/** There is a cluster, its authorities are valid, and new certificates would bear the names that its daemons go by. */
public final class Renewable implements Check {
    private static final Set<String> HOLDERS = Set.of("etcd", "kube-apiserver", "kubelet");

    /** Whether a daemon with a certificate has ever been healthy on the host. */
    public static boolean inService(Machine host) {
        return host.record().isPresent() && host.facts().served().stream().anyMatch(HOLDERS::contains);
    }

    @Override
    public List<Finding> judge(Site site, Machine host, Observations seen) {
        if (!inService(host)) {
            return List.of();
        }
        HostRecord held = host.record().orElseThrow();
        HostRecord wanted = site.record(host);
        List<String> differences = new ArrayList<>();
        compare("the address", held.address(), wanted.address(), differences);
        compare("the node's name", held.nodeName(), wanted.nodeName(), differences);
        for (String setting : List.of("kube_service_addresses", "dns_domain")) {
            compare(
                    setting,
                    held.settings().getOrDefault(setting, ""),
                    wanted.settings().getOrDefault(setting, ""),
                    differences);
        }
        return differences.isEmpty()
                ? List.of()
                : List.of(Finding.error(
                                "renewal-names",
                                "new certificates would not bear the names that the host's daemons go by")
                        .seen(String.join("\n", differences))
                        .fix("put the inventory back as the cluster has it"));
    }

    private static void compare(String what, String held, String wanted, List<String> differences) {
        if (!Objects.equals(held, wanted)) {
            differences.add(what + " is " + held + " on the host, and " + wanted + " by the inventory");
        }
    }

    @Override
    public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
        List<Machine> controlPlane = site.with(Role.CONTROL_PLANE);
        // With none of them reached, the survey has said why.
        if (!controlPlane.isEmpty() && controlPlane.stream().noneMatch(Renewable::inService)) {
            return List.of(Finding.error("certificates-none", "there is no cluster whose certificates could be renewed")
                    .seen("no daemon has run on a control-plane host that was reached")
                    .fix("`up` builds the cluster, and issues its certificates")
                    .then("provision up"));
        }
        return CertificateLife.authorities(site).judge().apply(Observations.NONE);
    }
}
