package provision.renewal;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import provision.components.AdminKubeconfig;
import provision.diagnostic.Secret;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Layout;
import provision.pki.Authority;

/**
 * When one certificate ends.
 *
 * @param host null for the admin kubeconfig on this machine
 * @param end empty if the certificate is unreadable
 * @param now when it was looked at
 */
public record Expiry(@Nullable String host, String name, String path, Optional<Instant> end, Instant now) {

    /** How it stands. */
    public enum State {
        OK,
        EXPIRING,
        EXPIRED,
        UNREADABLE
    }

    /** Every certificate in a host's folder of keys; absent if it has no such folder. */
    public static Probe<List<Expiry>> probe(String host, Instant now) {
        return Probe.of(
                Script.of("certificates", Layout.PKI),
                text -> text.lines()
                        .map(line -> line.split("\t", 2))
                        .map(row -> new Expiry(
                                host,
                                row[0].substring(Layout.PKI.length() + 1, row[0].length() - ".crt".length()),
                                row[0],
                                read(row[1]),
                                now))
                        .toList());
    }

    static Expiry ofKubeconfig(String path, Secret kubeconfig, String clusterId, Instant now) {
        Optional<String> certificate = AdminKubeconfig.read(Optional.of(kubeconfig), Optional.of(clusterId))
                .certificate();
        return new Expiry(null, "kubeconfig", path, certificate.flatMap(Authority::expiry), now);
    }

    private static Optional<Instant> read(String base64) {
        try {
            return Authority.expiry(new String(Base64.getDecoder().decode(base64), StandardCharsets.UTF_8));
        } catch (IllegalArgumentException damaged) {
            return Optional.empty();
        }
    }

    public boolean authority() {
        return Set.of(Layout.CA, Layout.ETCD_CA, Layout.FRONT_PROXY_CA).contains(name);
    }

    /** The whole days that are left; negative once it has ended. */
    public Optional<Long> days() {
        return end.map(instant -> Math.floorDiv(Duration.between(now, instant).toSeconds(), 86400));
    }

    public State state() {
        if (end.isEmpty()) {
            return State.UNREADABLE;
        }
        if (!end.get().isAfter(now)) {
            return State.EXPIRED;
        }
        return end.get().isBefore(now.plus(authority() ? Authority.OWN_NOTICE : Authority.NOTICE))
                ? State.EXPIRING
                : State.OK;
    }
}
