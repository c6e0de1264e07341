package provision.diagnostic;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretTextTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "password: correct HID DEN",
                "psk = correct HID DEN",
                "passphrase: |\n  one HID\n\n  two: DEN\nnext: 1",
                "credentials:\n  alice: HID\n  more:\n  - DEN",
                "- name: DB_PASSWD\n  value: HID DEN",
                "- value: HIDDEN\n  name: API_KEY",
                "+  - name: API_KEY\n+    value: |\n+      HIDDEN",
                "args:\n- --api-key\n- HIDDEN",
                "[\"--api-key\", \"HIDDEN\"]",
                "{\"name\":\"PSK\",\"value\":\"HID DEN\"}",
                "core.EnvVar{Name:\"PSK\", Value:\"HIDDEN\"}",
                "conf: \"a=1\\npin=HIDDEN\\n\"",
                "<password>HID DEN</password>",
                "requirepass HIDDEN",
                "conf: {\"credentials\":{\"a\":\"HID\"},\"tokens\":[\"one\",\"DEN\"]}",
                "conf: \"{\\\"credentials\\\":{\\\"a\\\":\\\"HID\\\",\\\"b\\\":\\\"DEN\\\"}}\"",
                "api_keys = [\n\"HID\",\n\"DEN\"]",
                "passwords:\n  profile: HID\n  host: DEN",
                "db_password: $HID_DEN",
                "machine x login y password HIDDEN",
                "<property name=\"password\" value=\"HID DEN\"/>",
                "via http://me:12345/HIDDEN@proxy.test",
                "sshkey: HID\nsecret_url: https://example.test/DEN",
                "https://example.test/blob?v=1&sig=HIDDEN",
                "curl -ume:HID; mysql -h db -pDEN",
                "run `login --passphrase HIDDEN`",
                "curl -u me:HIDDEN https://example.test",
                "via http://me:HID/DEN#@proxy.test:3128",
                "https_proxy=me:HIDDEN@proxy.test:3128",
                "https://example.test/hook?token=HIDDEN",
                "refused, with password: HIDDEN",
                "-----BEGIN PRIVATE KEY-----\nHID\nDEN\n-----END PRIVATE KEY-----"
            })
    void masksASecretAndKeepsTheLines(String text) {
        String masked = SecretText.mask(text);

        assertThat(masked).doesNotContain("HID", "DEN").hasLineCount((int)
                text.lines().count());
        assertThat(SecretText.mask(masked)).isEqualTo(masked);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--kubelet-client-key=/etc/kubernetes/pki/client.key --use-service-account-credentials=true",
                "  \"--kubelet-client-key=/etc/kubernetes/pki/client.key\" \\",
                "--feature-gates=ServiceAccountTokenJTI=true,Other=false",
                "open /etc/kubernetes/pki/sa.key: ENOENT",
                "failed to get token: context deadline exceeded",
                "POST /apis/authentication.k8s.io/v1/tokenreviews: 401, tokenReview=failed",
                "add --ask-vault-pass or --vault-password-file FILE, or --private-key FILE",
                "--initial-cluster=vault1=https://198.51.100.11:2380,vault2=https://198.51.100.12:2380",
                "kernel.keys.root_maxkeys = 1000000",
                "registry.test:5000/pause:3.10@sha256:0123",
                "https://registry.test:5000/pause@sha256:0123",
                "secret:\n  secretName: web\n  defaultMode: 256",
                "- name: A\n  valueFrom:\n    secretKeyRef:\n      name: web\n      key: word",
                "TOKEN=$(cat /run/token)\nPASSWORD=\"$1\"",
                "add \"deploy ALL=(ALL) NOPASSWD: ALL\", or write http://USER:PASSWORD@HOST:PORT",
                "--tls-sni-cert-key=/a.crt,/a.key:lb.test --auth-token=jwt,priv-key=/etc/etcd/jwt.key",
                "{\"secret\":{\"secretName\":\"web\"},\"name\":\"certs\"}",
                "password required pam_unix.so"
            })
    void leavesWhatADiagnosisNeeds(String text) {
        assertThat(SecretText.mask(text)).isEqualTo(text);
    }
}
