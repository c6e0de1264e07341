package provision.pki;

import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.interfaces.RSAPrivateCrtKey;
import java.security.spec.AlgorithmParameterSpec;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.RSAKeyGenParameterSpec;
import java.security.spec.RSAPublicKeySpec;
import java.util.Base64;
import java.util.Optional;
import provision.diagnostic.Secret;

/** Makes the cluster's keys. */
public final class Keys {
    private Keys() {}

    /** The key that signs service account tokens. RSA, because many OIDC clients take only RS256. */
    public static Secret newSigningKey() {
        return Pem.write(generate("RSA", new RSAKeyGenParameterSpec(2048, RSAKeyGenParameterSpec.F4))
                .getPrivate());
    }

    /** The public half as PEM; empty if the text is no RSA key. */
    public static Optional<String> publicKey(Secret signingKey) {
        if (!(Pem.key(signingKey).orElse(null) instanceof RSAPrivateCrtKey key)) {
            return Optional.empty();
        }
        try {
            PublicKey half = KeyFactory.getInstance("RSA")
                    .generatePublic(new RSAPublicKeySpec(key.getModulus(), key.getPublicExponent()));
            return Optional.of(Pem.write("PUBLIC KEY", half.getEncoded()));
        } catch (GeneralSecurityException e) {
            return Optional.empty();
        }
    }

    /** 32 random bytes in base64, as an EncryptionConfiguration holds them. */
    public static Secret newEncryptionKey() {
        byte[] key = new byte[32];
        new SecureRandom().nextBytes(key);
        return new Secret(Base64.getEncoder().encodeToString(key));
    }

    static KeyPair newPair() {
        return generate("EC", new ECGenParameterSpec("secp256r1"));
    }

    static String signatureAlgorithm(PrivateKey key) {
        return key.getAlgorithm().equals("RSA") ? "SHA256withRSA" : "SHA256withECDSA";
    }

    static boolean belongTogether(PrivateKey key, PublicKey half) {
        try {
            Signature signature = Signature.getInstance(signatureAlgorithm(key));
            signature.initSign(key);
            byte[] signed = signature.sign();
            signature.initVerify(half);
            return signature.verify(signed);
        } catch (GeneralSecurityException e) {
            return false;
        }
    }

    private static KeyPair generate(String algorithm, AlgorithmParameterSpec parameters) {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
            generator.initialize(parameters);
            return generator.generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this Java runtime cannot make " + algorithm + " keys", e);
        }
    }
}
