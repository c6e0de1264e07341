package provision.stages;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import provision.components.Identities;
import provision.components.Issued;
import provision.pki.Credential;
import provision.plan.Change;
import provision.plan.Site;
import provision.testing.Recorded;
import provision.testing.Sites;

class CertificateTest {
    @Test
    void aRenewalReplacesOnlyTheCertificate() {
        Site site = Sites.of(1, 1).build();
        Issued issued = Identities.of(site, site.machines().get("node1")).get(0);
        Credential held = issued.authority().issue(issued.identity().ofPerson(), site.clock());
        Recorded answers = Recorded.answers().file(".key", held.key().reveal()).file(".crt", held.certificate());
        Certificate later = new Certificate(issued, site.clock(), false);

        assertThat(later.compare(answers.to(later.probes())))
                .extracting(Change::path)
                .containsExactly("/etc/kubernetes/pki/etcd/server.crt");
    }
}
