package provision.support;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import provision.diagnostic.Redaction;
import provision.kube.Documents;
import provision.plan.Site;
import provision.testing.Sites;

class ScrubberTest {
    private final Redaction vault = new Redaction();
    private final Scrubber scrubber = new Scrubber(vault);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--oidc-client-secret=HIDDEN --v=2",
                "--token HIDDEN",
                "  \"--db-password=two HIDDEN \\\"words HIDDEN\" \\",
                "  '--db-password=two HIDDEN' \\",
                "I1225 flags.go:64] FLAG: --bootstrap-token=\"a HIDDEN\"",
                "Environment=HTTPS_PROXY=http://user:HID@DEN@proxy.example:3128",
                "export AWS_SECRET_ACCESS_KEY=HIDDEN",
                "    client-key-data: HIDDEN",
                "  password = \"HIDDEN\"",
                "{\"auth\":\"HIDDEN\"}",
                "Authorization: Bearer HIDDEN",
                "sent eyJhbGciOiHIDDEN.eyJpc3MiHIDDEN.HIDDEN",
                "The Job \"a\" is invalid: spec.template: Invalid value: {\"env\":[\"HIDDEN\"]}: field is immutable",
                "env[0].value: expected string, got &value.valueUnstructured{Value:HIDDEN}",
                "x LS0tLS1CRUdJTiHIDDEN",
                "-----BEGIN EC PRIVATE KEY-----\nlog: HIDDEN\n-----END EC PRIVATE KEY-----",
                "HIDDEN\n-----END PRIVATE KEY-----",
                "-----BEGIN OPENSSH PRIVATE KEY-----\nHIDDEN"
            })
    void masksWhatLooksSecret(String text) {
        assertThat(scrubber.scrub(text)).contains("********").doesNotContain("HID", "DEN");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--tls-private-key-file=/etc/kubernetes/pki/apiserver.key --client-cert-auth=true",
                "--authorization-mode=Node,RBAC --service-account-signing-key-file=/keys/sa.key",
                "authorization:\n  mode: Webhook",
                "E1225 dial tcp 127.0.0.1:2379: connection refused, https://127.0.0.1:6443/api"
            })
    void leavesEvidenceAlone(String text) {
        assertThat(scrubber.scrub(text)).isEqualTo(text);
    }

    @Test
    void masksAKnownSecretWhereItStandsWithoutAName() {
        Site site = Sites.of(1, 1).with("ansible_password: l0gin-word").build();
        site.cluster().nodes().forEach(node -> scrubber.learn(node.ssh()));
        String configuration = site.trust().encryptionConfig().reveal();
        scrubber.learnFrom(configuration);
        scrubber.learnFrom("ExecStart=/bin/x --client-secret=dr0p-in-word");
        scrubber.learnFrom("HTTPS_PROXY=http://u:pr%40xy-word@proxy.example:3128");
        vault.add("v4ult-word");
        String key = configuration.replaceFirst("(?s).* secret: \"?([^\\s\"]+).*", "$1");

        assertThat(scrubber.scrub("l0gin-word pr@xy-word dr0p-in-word v4ult-word " + key + " end"))
                .matches("[* ]+end");
    }

    @Test
    void aJournalStaysJson() {
        String line = Documents.json(Documents.map("evidence", "--token=\"HIDDEN\" password=HIDDEN", "next", "kept"));

        String scrubbed = RunRecords.events(line, scrubber::scrub);

        assertThat(scrubbed).doesNotContain("HIDDEN");
        assertThat(Documents.parse(scrubbed).path("next").asText()).isEqualTo("kept");
    }
}
