package provision.pki;

import java.io.IOException;
import java.io.StringReader;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Secret;

/** Reads and writes PEM. Keys are written as PKCS #8, and read in the older forms of OpenSSL and kubeadm too. */
public final class Pem {
    private Pem() {}

    static String write(String label, byte[] der) {
        String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
        return "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n";
    }

    static Secret write(PrivateKey key) {
        return new Secret(write("PRIVATE KEY", key.getEncoded()));
    }

    /** Those that come before any damage. */
    public static List<X509Certificate> certificates(String pem) {
        List<X509Certificate> all = new ArrayList<>();
        first(pem, block -> {
            if (block instanceof X509CertificateHolder holder) {
                all.add(new JcaX509CertificateConverter().getCertificate(holder));
            }
            return null;
        });
        return all;
    }

    static String write(X509Certificate certificate) {
        try {
            return write("CERTIFICATE", certificate.getEncoded());
        } catch (CertificateException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The first certificate, which in a chain is the holder's own. */
    static Optional<X509Certificate> certificate(String pem) {
        return first(
                pem,
                block -> block instanceof X509CertificateHolder holder
                        ? new JcaX509CertificateConverter().getCertificate(holder)
                        : null);
    }

    public static Optional<PrivateKey> key(Secret pem) {
        // The converter would ask for "ECDSA", which only Bouncy Castle's own provider knows.
        JcaPEMKeyConverter keys =
                new JcaPEMKeyConverter().setAlgorithmMapping(X9ObjectIdentifiers.id_ecPublicKey, "EC");
        return first(pem.reveal(), block -> {
            Object key = block instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : block;
            return key instanceof PrivateKeyInfo info ? keys.getPrivateKey(info) : null;
        });
    }

    private static <T> Optional<T> first(String pem, Converter<T> converter) {
        // The parser sees a block only at the very start of a line.
        try (PEMParser blocks = new PEMParser(new StringReader(pem.replaceAll("(?m)^[\\h\\uFEFF]+", "")))) {
            for (Object block = blocks.readObject(); block != null; block = blocks.readObject()) {
                T wanted = converter.convert(block);
                if (wanted != null) {
                    return Optional.of(wanted);
                }
            }
            return Optional.empty();
        } catch (CertificateException | IOException | RuntimeException e) {
            // Bouncy Castle reports malformed ASN.1 with several kinds of unchecked exception.
            return Optional.empty();
        }
    }

    private interface Converter<T> {
        /** Null for a block of another kind. */
        @Nullable
        T convert(Object block) throws CertificateException, IOException;
    }
}
