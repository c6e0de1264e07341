package provision.checks;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import provision.diagnostic.Finding;
import provision.kube.Layout;
import provision.pki.Authority;
import provision.plan.Expectation;
import provision.plan.Site;

/** The end of the authorities, which no run can push back. */
public final class CertificateLife {

    private CertificateLife() {}

    public static Expectation authorities(Site site) {

        return Expectation.of(
                "the CAs to be valid",
                List.of(),
                seen -> site.trust().authorities().entrySet().stream()
                        .flatMap(
                                entry -> judge(
                                        Layout.certificate(entry.getKey()),
                                        entry.getValue().end(),
                                        site.clock().instant())
                                        .stream())
                        .toList());
    }

    static Optional<Finding> judge(String path, Instant end, Instant now) {
        if (end.isAfter(now.plus(Authority.OWN_NOTICE))) {
            return Optional.empty();
        }
        Finding finding = end.isAfter(now)
                ? Finding.warning(
                        "certificate-expiry", "the CA " + path + " is near its end, and every certificate ends with it")
                : Finding.error("certificate-expiry", "the CA " + path + " has expired");
        return Optional.of(finding.seen("it ends at " + end + "; it is now " + now)
                .fix((end.isAfter(now) ? "replace it with `provision rotate ca`; or " : "")
                        + "sign it anew with its own key (openssl x509 -in CRT -signkey KEY -days 3650), put that on every"
                        + " control-plane host, and run `up`"));
    }
}
