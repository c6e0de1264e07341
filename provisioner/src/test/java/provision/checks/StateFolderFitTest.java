package provision.checks;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import provision.components.Grant;
import provision.diagnostic.Secret;
import provision.host.Observations;
import provision.pki.Authority;
import provision.pki.Identity;
import provision.plan.Check;
import provision.plan.Site;
import provision.testing.Recorded;
import provision.testing.Sites;

class StateFolderFitTest {
    private static final Site SET_UP = Sites.of(1, 2).after(Sites.of(1, 2)).build();

    private static List<String> judge(Site site, String remembered, String kubeconfig) {
        Check check = new StateFolderFit(
                Path.of("/state"), Optional.ofNullable(remembered), Optional.of(new Secret(kubeconfig)), true);
        Recorded host = Recorded.answers()
                .file("ca.crt", site.trust().cluster().credential().certificate());
        Map<String, Observations> seen = new HashMap<>();
        check.rounds().get(0).probes(site, Map.of()).forEach((name, probes) -> seen.put(name, host.to(probes)));
        return check.judgeTogether(site, seen).stream()
                .map(finding -> finding.severity().toString())
                .toList();
    }

    private static String user(Authority authority, String name) {
        String certificate = authority
                .issue(new Identity(name, List.of(), List.of(), false, true), Sites.CLOCK)
                .certificate();
        return "[ a typo\n    client-certificate-data: "
                + Base64.getEncoder().encodeToString(certificate.getBytes(StandardCharsets.UTF_8)) + "\n";
    }

    @Test
    void theFoldersIdMustBeTheHosts() {
        assertThat(judge(SET_UP, "test-cluster", "")).isEmpty();
        assertThat(judge(SET_UP, "another", "")).containsExactly("ERROR");
        assertThat(judge(Sites.of(1, 2).build(), "another", ""))
                .as("hosts in no cluster")
                .containsExactly("WARNING");
    }

    @Test
    void aFolderWithoutAnIdIsKnownByOurCredentialsInItsKubeconfig() {
        Authority other = Authority.create("kubernetes", Sites.CLOCK);
        String ours = user(SET_UP.trust().cluster(), Grant.newUser("ann"));

        assertThat(judge(SET_UP, null, ours)).isEmpty();
        assertThat(judge(SET_UP, null, user(other, Grant.SHARED_USER))).containsExactly("ERROR");
        assertThat(judge(SET_UP, null, user(other, Grant.SHARED_USER) + ours)).isEmpty();
        assertThat(judge(SET_UP, null, user(other, "developers"))).isEmpty();
    }
}
