package provision.diagnostic;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SecretNamesTest {
    @Test
    void knowsSecretsInEverySpelling() {
        assertThat("""
                passphrase psk api-key db-passwd ansible_ssh_pass PGPASSWORD dbpass MYSQL_PWD password2 clientSecret
                APIKey apikey AWS_SECRET_ACCESS_KEY client-key-data --key hsm-pin sshpass Authorization auth
                registry_creds secret_key_base vault_db db-password-prod wifiPSK bootstrap-token SENTRY_DSN
                """.split("\\s+")).allMatch(SecretNames::matches);
    }

    @Test
    void leavesWhatADiagnosisNeeds() {
        assertThat("""
                --tls-private-key-file service-account-key-file tokenReview tokenreviews etcd-keyfile tlsPrivateKeyFile
                authorization-mode authorization-config authorization-kubeconfig authorization-always-allow-paths
                authentication-token-webhook-cache-ttl service-account-max-token-expiration initial-cluster-token
                concurrent-serviceaccount-token-syncs image-credential-provider-config anonymous-auth secretName
                configMapAndSecretChangeDetectionStrategy StrictHostKeyChecking PasswordAuthentication HostKeyAlias
                key topologyKey secretKeyRef bypass keyboard-interactive supplementary_addresses_in_ssl_keys max-pods
                """.split("\\s+")).noneMatch(SecretNames::matches);
    }

    @Test
    void aBareKeyGoesByWhatItIsIn() {
        assertThat(SecretNames.matches(SecretNames.within("tls", "key"))).isTrue();
        assertThat(SecretNames.matches(SecretNames.within("node_taints", "key")))
                .isFalse();
    }

    @Test
    void aPathOrASwitchIsNoSecret() {
        assertThat(SecretNames.holds("kubelet-client-key", "/etc/kubernetes/pki/client.key"))
                .isFalse();
        assertThat(SecretNames.holds("use-service-account-credentials", "true")).isFalse();
        assertThat(SecretNames.holds("api-key", "/9jQ4AAQ/SkZJRg")).isTrue();
    }
}
