package provision.stages;

import java.util.ArrayList;
import java.util.List;
import provision.checks.CertificateLife;
import provision.cluster.Role;
import provision.components.Identities;
import provision.components.Issued;
import provision.components.Kubeconfigs;
import provision.components.etcd.EtcdAccount;
import provision.diagnostic.Secret;
import provision.kube.Layout;
import provision.pki.Authority;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Resource;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.StageSpec;
import provision.plan.TextFile;
import provision.plan.Trust;
import provision.plan.Work;

/** Issues each daemon its certificate, and those of the control plane their kubeconfigs. */
public final class CertsStage {
    static final Stage STAGE = StageSpec.of("certs", "Issues each daemon its certificate", Role.ALL, CertsStage::work)
            .needing(Need.sameHost("prepare"), Need.any("certs", Role.CONTROL_PLANE));

    private CertsStage() {}

    private static Work work(Site site, Machine host) {
        // The authorities come first, here and across hosts: nothing may rely on a key that no host has stored.
        List<Resource> resources = new ArrayList<>(authorities(site, host));
        for (Issued issued : Identities.of(site, host)) {
            resources.add(OutdatedHost.excusing(site, host, new Certificate(issued, site.clock(), false)));
            if (issued.kubeconfig() == Issued.Kubeconfig.CERTS) {
                resources.add(Kubeconfigs.daemon(site, host, issued.name()));
            }
        }
        Work work = host.is(Role.CONTROL_PLANE) ? Work.NONE.expect(CertificateLife.authorities(site)) : Work.NONE;
        return host.is(Role.ETCD) ? work.want(resources).want(EtcdAccount.KEY_COPIES) : work.want(resources);
    }

    public static List<Resource> authorities(Site site, Machine host) {
        Trust trust = site.trust();
        List<Resource> files = new ArrayList<>();
        if (host.is(Role.CONTROL_PLANE)) {

            files.addAll(List.of(
                    TextFile.secret(
                            Layout.key(Layout.CA), trust.cluster().credential().key()),
                    TextFile.secret(
                            Layout.key(Layout.ETCD_CA),
                            trust.etcd().credential().key()),
                    TextFile.secret(
                            Layout.key(Layout.FRONT_PROXY_CA),
                            trust.frontProxy().credential().key()),
                    TextFile.secret(Layout.SIGNING_KEY, trust.signingKey()),
                    TextFile.of(Layout.SIGNING_PUBLIC_KEY, trust.verifiers()),
                    TextFile.secret(Layout.ENCRYPTION_CONFIG, trust.encryptionConfig()),
                    certificate(Layout.FRONT_PROXY_CA, trust.frontProxy())));
            Secret signer = new Secret(trust.cluster().certificate()
                    + trust.cluster().credential().key().reveal());
            files.add(OutdatedHost.excusing(site, host, TextFile.secret(Layout.CA_SIGNER, signer)));
        }
        if (host.is(Role.CONTROL_PLANE) || host.is(Role.ETCD)) {
            files.add(certificate(Layout.ETCD_CA, trust.etcd()));
        }
        if (host.is(Role.CONTROL_PLANE) || host.node().runsPods()) {
            files.add(certificate(Layout.CA, trust.cluster()));
        }
        return files;
    }

    private static Resource certificate(String name, Authority authority) {
        return TextFile.of(Layout.certificate(name), authority.credential().certificate());
    }
}
