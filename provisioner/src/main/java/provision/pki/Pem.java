package provision.pki;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Pattern;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.pkcs.RSAPrivateKey;
import org.bouncycastle.asn1.sec.ECPrivateKey;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import provision.diagnostic.Secret;

/** Reads and writes PEM. Keys are written as PKCS #8, and read in the older forms of OpenSSL and kubeadm too. */
final class Pem {
    private static final Pattern BLOCK = Pattern.compile("-----BEGIN ([A-Z ]+)-----([^-]*)-----END \\1-----");

    private Pem() {}

    static String write(String label, byte[] der) {
        String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
        return "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n";
    }

    static Secret write(PrivateKey key) {
        return new Secret(write("PRIVATE KEY", key.getEncoded()));
    }

    /** The first certificate, which in a chain is the holder's own. */
    static Optional<X509Certificate> certificate(String pem) {
        try {
            Optional<Block> block = first(pem, "CERTIFICATE");
            if (block.isEmpty()) {
                return Optional.empty();
            }
            return Optional.of((X509Certificate) CertificateFactory.getInstance("X.509")
                    .generateCertificate(new ByteArrayInputStream(block.get().der())));
        } catch (CertificateException | IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    static Optional<PrivateKey> key(Secret pem) {
        try {
            Optional<Block> block = first(pem.reveal(), "PRIVATE KEY");
            if (block.isEmpty()) {
                return Optional.empty();
            }
            PrivateKeyInfo info = pkcs8(block.get());
            boolean rsa = info.getPrivateKeyAlgorithm().getAlgorithm().equals(PKCSObjectIdentifiers.rsaEncryption);
            return Optional.of(KeyFactory.getInstance(rsa ? "RSA" : "EC")
                    .generatePrivate(new PKCS8EncodedKeySpec(info.getEncoded())));
        } catch (GeneralSecurityException | IOException | RuntimeException e) {
            // Bouncy Castle reports malformed ASN.1 with several kinds of unchecked exception.
            return Optional.empty();
        }
    }

    private static PrivateKeyInfo pkcs8(Block block) throws IOException {
        return switch (block.label()) {
            case "RSA PRIVATE KEY" ->
                new PrivateKeyInfo(
                        new AlgorithmIdentifier(PKCSObjectIdentifiers.rsaEncryption, DERNull.INSTANCE),
                        RSAPrivateKey.getInstance(block.der()));
            case "EC PRIVATE KEY" -> {
                ECPrivateKey key = ECPrivateKey.getInstance(block.der());
                yield new PrivateKeyInfo(
                        new AlgorithmIdentifier(X9ObjectIdentifiers.id_ecPublicKey, key.getParametersObject()), key);
            }
            default -> PrivateKeyInfo.getInstance(block.der());
        };
    }

    private static Optional<Block> first(String pem, String kind) {
        return BLOCK.matcher(pem)
                .results()
                .filter(match -> match.group(1).endsWith(kind))
                .map(match -> new Block(match.group(1), match.group(2)))
                .findFirst();
    }

    private record Block(String label, String body) {
        byte[] der() {
            return Base64.getDecoder().decode(body.replaceAll("\\s", ""));
        }
    }
}
