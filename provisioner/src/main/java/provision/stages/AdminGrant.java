package provision.stages;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import provision.cluster.Role;
import provision.components.Grant;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
import provision.pki.Authority;
import provision.pki.Credential;
import provision.plan.ActionContext;
import provision.plan.Change;
import provision.plan.Machine;
import provision.plan.Site;

/** The credential in the state folder's kubeconfig: a {@link Grant} of this operator's own. */
record AdminGrant(Site site, String operator, ActionContext context) {
    /**
     * The held one while it serves, else a new one.
     *
     * @param recalled the grants as they were a moment ago
     * @param renew whether the certificate is replaced however long it has left
     */
    Credential credential(Optional<Credential> held, Observation<List<Grant>> recalled, boolean renew)
            throws InterruptedException {
        Authority authority = site.trust().cluster();
        Machine host = site.with(Role.CONTROL_PLANE).get(0);
        String user =
                held.flatMap(old -> Authority.commonName(old.certificate())).orElse("");
        Observation<List<Grant>> grants =
                recalled.is(all -> own(all, user).isPresent()) ? recalled : context.ask(host, Grant.CLUSTER_WIDE);
        Optional<Grant> grant = grants.ignoringUnknown().flatMap(all -> own(all, user));
        if (grant.isPresent()) {
            Credential credential = held.filter(old -> !renew
                            && authority
                                    .objection(old, Grant.identity(user), site.clock())
                                    .isEmpty())
                    .orElseGet(() -> authority.issue(Grant.identity(user), site.clock()));
            for (Change note : grant.get().renew(credential, authority).stream().toList()) {
                context.apply(host, note);
            }
            return credential;
        }
        Optional<Credential> genuine =
                held.filter(old -> Authority.signed(authority.credential().certificate(), old.certificate()));
        if (grants.isUnknown() && genuine.isPresent()) {
            return genuine.get();
        }
        Credential fresh = authority.issue(Grant.identity(Grant.newUser(name())), site.clock());
        if (grants.isUnknown()) {
            context.report(Finding.warning(
                            "kubeconfig-no-server",
                            "the kubeconfig has no rights yet, since only the API can give them")
                    .seen(grants.reason())
                    .fix(
                            "once an apiserver answers, run `provision kubeconfig`; until then `kubectl` on a control-plane host has all rights")
                    .then("provision kubeconfig"));
            return fresh;
        }
        context.apply(host, Grant.create(fresh, authority, "ClusterRole", Grant.ADMIN_ROLE, ""));
        if (genuine.isPresent()) {
            context.report(replaced(user));
        }
        return fresh;
    }

    private Finding replaced(String user) {
        Finding finding = Finding.info(
                "access-granted", "the state folder's kubeconfig has a new identity, granted to " + name());
        return user.equals(Grant.SHARED_USER)
                ? finding.seen("it had " + user + ", which all admins of the first release share")
                        .fix(
                                "once each has run `provision kubeconfig`, shut the old files out with `provision access revoke "
                                        + user + "`")
                : finding.seen(user + " has no grant, so copies of the file stay refused")
                        .fix("none is needed: whoever has root on a control-plane host can always get one");
    }

    private static Optional<Grant> own(List<Grant> grants, String user) {
        return grants.stream()
                .filter(grant ->
                        grant.user().equals(user) && grant.binding().role().equals(Grant.ADMIN_ROLE))
                .findFirst();
    }

    private String name() {
        String name = operator.toLowerCase(Locale.ROOT)
                .replaceAll("[^a-z0-9@._-]", "-")
                .replaceFirst("^[^a-z0-9]+", "");
        return name.substring(0, Math.min(name.length(), Grant.LONGEST_NAME));
    }
}
