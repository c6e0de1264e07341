package provision.pki;

import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.util.List;

/** Tells which authority a certificate comes from. */
public final class Issuer {
    private Issuer() {}

    /** False too if either cannot be read. Dates do not count. */
    public static boolean signed(String authorityPem, String certificatePem) {
        try {
            Pem.certificate(certificatePem)
                    .orElseThrow(CertificateException::new)
                    .verify(Pem.certificate(authorityPem)
                            .orElseThrow(CertificateException::new)
                            .getPublicKey());
            return true;
        } catch (GeneralSecurityException e) {
            return false;
        }
    }

    public static boolean isInGroup(String certificatePem, String group) {
        return Pem.certificate(certificatePem)
                .filter(certificate -> List.of(
                                certificate.getSubjectX500Principal().getName().split("[,+]", -1))
                        .contains("O=" + group))
                .isPresent();
    }
}
