package provision.checks;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import provision.cluster.Role;
import provision.components.Grant;
import provision.diagnostic.Finding;
import provision.diagnostic.Secret;
import provision.host.FileState;
import provision.host.Observations;
import provision.host.Probe;
import provision.kube.Layout;
import provision.pki.Authority;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/**
 * The hosts are in the cluster that the state folder was last used with.
 *
 * @param remembered empty in a new folder, and in one that only its kubeconfig ties to a cluster
 */
public record StateFolderFit(Path folder, Optional<String> remembered, Optional<Secret> kubeconfig, boolean founds)
        implements Check {
    private static final String ID = "state-folder-foreign";
    private static final Probe<FileState> AUTHORITY = FileState.withContent(Layout.certificate(Layout.CA));

    /** Not by a parser, since a typo elsewhere in the file must not hide whose it is. */
    private static final Pattern CLIENT = Pattern.compile("client-certificate-data\\W+([A-Za-z0-9+/]+)");

    @Override
    public boolean inStatus() {
        return true;
    }

    @Override
    public List<Round> rounds() {
        return List.of((site, seen) -> remembered.isPresent() || admins().isEmpty()
                ? Map.of()
                : deciding(site).stream().collect(Collectors.toMap(Machine::name, host -> List.of(AUTHORITY))));
    }

    @Override
    public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
        List<Machine> hosts = deciding(site);
        if (hosts.isEmpty()) {
            return remembered.filter(id -> founds && !id.equals(site.clusterId()) && kubeconfig.isPresent()).stream()
                    .map(
                            id -> Finding.warning(
                                            ID,
                                            "the hosts hold nothing of the cluster that this state folder was used with")
                                    .seen(folder + " is of cluster " + id + "; this run makes another")
                                    .fix(
                                            "to bring that one back, run `provision restore FILE` instead; if it runs elsewhere, correct the addresses"))
                    .toList();
        }
        List<String> authorities = hosts.stream()
                .flatMap(host -> host.answers(seen).get(AUTHORITY).ignoringUnknown().stream())
                .map(file -> file.content().reveal())
                .toList();
        boolean fits = remembered
                .map(id -> hosts.stream().anyMatch(host -> idOf(host).equals(id)))
                .orElseGet(() -> authorities.isEmpty()
                        || admins().isEmpty()
                        || admins().stream()
                                .anyMatch(admin -> authorities.stream().anyMatch(ca -> Authority.signed(ca, admin))));
        return fits
                ? List.of()
                : List.of(Finding.error(ID, "the hosts are in another cluster than this state folder's")
                        .seen(folder
                                + remembered
                                        .map(id -> " is of cluster " + id)
                                        .orElse(" has credentials that these hosts did not issue")
                                + hosts.stream()
                                        .map(host -> "\n" + host.name() + ", at "
                                                + host.node().ssh().address() + ", is in cluster " + idOf(host))
                                        .collect(Collectors.joining()))
                        .from(hosts.get(0).node().origin("ansible_host"))
                        .fix(
                                "check the addresses in the inventory. If they are right, give this cluster a folder of its own with"
                                        + " --state-dir; or, if the folder's cluster is gone, run `provision kubeconfig --skip-check "
                                        + ID + "` once"));
    }

    /** The control plane, where any of it is set up. Other checks compare the rest with it. */
    private static List<Machine> deciding(Site site) {
        List<Machine> setUp = site.machines().values().stream()
                .filter(host -> host.record().isPresent())
                .toList();
        List<Machine> controlPlane =
                setUp.stream().filter(host -> host.is(Role.CONTROL_PLANE)).toList();
        return controlPlane.isEmpty() ? setUp : controlPlane;
    }

    private static String idOf(Machine host) {
        return host.record().orElseThrow().clusterId();
    }

    /** The certificates that we issued; the file may have the user's own too. */
    private List<String> admins() {
        return kubeconfig.stream()
                .flatMap(file -> CLIENT.matcher(file.reveal()).results())
                .map(match -> match.group(1))
                .filter(encoded -> encoded.length() % 4 != 1)
                .map(encoded -> new String(Base64.getDecoder().decode(encoded), StandardCharsets.UTF_8))
                .filter(pem -> Authority.commonName(pem).flatMap(Grant::nameIn).isPresent())
                .toList();
    }
}
