package provision.pki;

import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import org.apache.commons.codec.digest.DigestUtils;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.AuthorityKeyIdentifier;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A certificate authority: issues certificates, and judges the ones that hosts already hold. */
public final class Authority {
    private static final Duration OWN_LIFE = Duration.ofDays(3650);
    private static final Duration PERSONAL_LIFE = Duration.ofDays(365);

    /** How long before its end a certificate is reported. */
    public static final Duration NOTICE = Duration.ofDays(30);

    /** The same for an authority, which only its operator can extend. */
    public static final Duration OWN_NOTICE = Duration.ofDays(365);
    /** Covers a host whose clock was set to local time in the wrong zone. */
    private static final Duration BACKDATE = Duration.ofDays(1);

    private final Credential credential;
    private final X509Certificate certificate;
    private final PrivateKey key;
    private final String bridge;

    private Authority(Credential credential, X509Certificate certificate, PrivateKey key, String bridge) {
        this.credential = credential;
        this.certificate = certificate;
        this.key = key;
        this.bridge = bridge;
    }

    /** A new self-signed authority, good for ten years. */
    public static Authority create(String commonName, Clock clock) {
        KeyPair pair = Keys.newPair();
        X500Name name = new Profile(new Identity(commonName, List.of(), List.of(), false, false)).subject();
        Instant now = clock.instant();
        try {
            String pem = sign(
                    asAuthority(draft(name, name, pair.getPublic(), now, now.plus(OWN_LIFE)), pair.getPublic()),
                    pair.getPrivate());
            return new Authority(
                    new Credential(pem, Pem.write(pair.getPrivate())),
                    Pem.certificate(pem).orElseThrow(),
                    pair.getPrivate(),
                    "");
        } catch (IOException | GeneralSecurityException | OperatorCreationException e) {
            throw new IllegalStateException("cannot make the CA " + commonName, e);
        }
    }

    private static X509v3CertificateBuilder asAuthority(X509v3CertificateBuilder draft, PublicKey key)
            throws IOException, GeneralSecurityException {
        return draft.addExtension(Extension.basicConstraints, true, new BasicConstraints(true))
                .addExtension(
                        Extension.keyUsage,
                        true,
                        new KeyUsage(KeyUsage.digitalSignature | KeyUsage.keyCertSign | KeyUsage.cRLSign))
                .addExtension(
                        Extension.subjectKeyIdentifier,
                        false,
                        new JcaX509ExtensionUtils().createSubjectKeyIdentifier(key));
    }

    /** The credential may list other authorities too. Empty unless one of them belongs to its key. */
    public static Optional<Authority> load(Credential credential) {
        return Pem.key(credential.key())
                .flatMap(key -> Pem.certificates(credential.certificate()).stream()
                        .filter(each ->
                                each.getBasicConstraints() >= 0 && Keys.belongTogether(key, each.getPublicKey()))
                        .findFirst()
                        .map(certificate -> new Authority(credential, certificate, key, "")));
    }

    /**
     * The same authority during a rotation.
     *
     * @param trusted all that the hosts trust meanwhile, this one included
     * @param crossCertificate what servers show after their own certificate, or ""
     */
    public Authority among(String trusted, String crossCertificate) {
        return new Authority(new Credential(trusted, credential.key()), certificate, key, crossCertificate);
    }

    /** With this, a client that knows only this authority accepts the servers of the other. */
    public String crossCertify(Authority successor, Clock clock) {
        PublicKey its = successor.certificate.getPublicKey();
        try {
            return sign(asAuthority(signedDraft(successor.subject(), its, clock.instant(), end()), its), key);
        } catch (IOException | GeneralSecurityException | OperatorCreationException e) {
            throw new IllegalStateException("cannot certify the new CA", e);
        }
    }

    /** A server's certificate as it is to show it. */
    public String chain(String leaf) {
        return Pem.write(Pem.certificate(leaf).orElseThrow()) + bridge;
    }

    /** Its own certificate, without the others that are trusted beside it. */
    public String certificate() {
        return Pem.write(certificate);
    }

    /** Stays the same when the authority is signed anew. */
    public String fingerprint() {
        return DigestUtils.sha256Hex(certificate.getPublicKey().getEncoded()).substring(0, 16);
    }

    public Instant end() {
        return end(certificate);
    }

    private X500Name subject() {
        return X500Name.getInstance(certificate.getSubjectX500Principal().getEncoded());
    }

    /** Empty if the certificate is unreadable. */
    public static Optional<String> commonName(String certificatePem) {
        return Pem.certificate(certificatePem).flatMap(Profile::commonName);
    }

    /** When a certificate ends; empty if it is unreadable. */
    public static Optional<Instant> expiry(String certificatePem) {
        return Pem.certificate(certificatePem).map(Authority::end);
    }

    public Credential credential() {
        return credential;
    }

    /** Whether this certificate is readable, and ends before the authority does. */
    public boolean outlasts(String certificatePem) {
        return expiry(certificatePem).filter(end(certificate)::isAfter).isPresent();
    }

    /** A new key, certified until this authority ends; a person's for a year at most. */
    public Credential issue(Identity identity, Clock clock) {
        return issue(identity, clock, endIfIssued(identity, clock.instant()));
    }

    /** Likewise, until that time if the authority lasts so long. */
    public Credential issue(Identity identity, Clock clock, Instant until) {
        KeyPair pair = Keys.newPair();
        Instant end = Collections.min(List.of(until, end()));
        return new Credential(certify(pair.getPublic(), identity, clock, end), Pem.write(pair.getPrivate()));
    }

    /**
     * A new certificate for the key that is held, if that is sound. Then one file changes, and no crash can leave a
     * running daemon with a key and a certificate that do not match.
     */
    public Credential renew(Credential held, Identity identity, Clock clock) {
        return Pem.certificate(held.certificate())
                .map(X509Certificate::getPublicKey)
                .filter(half -> Pem.key(held.key())
                        .filter(own -> Keys.belongTogether(own, half))
                        .isPresent())
                .map(half -> new Credential(
                        certify(half, identity, clock, endIfIssued(identity, clock.instant())), held.key()))
                .orElseGet(() -> issue(identity, clock));
    }

    private X509v3CertificateBuilder signedDraft(X500Name subject, PublicKey holder, Instant now, Instant end)
            throws IOException {
        X509v3CertificateBuilder draft = draft(subject(), subject, holder, now, end);
        byte[] keyId = certificate.getExtensionValue(Extension.subjectKeyIdentifier.getId());
        if (keyId != null) {
            byte[] id = ASN1OctetString.getInstance(JcaX509ExtensionUtils.parseExtensionValue(keyId))
                    .getOctets();
            draft.addExtension(Extension.authorityKeyIdentifier, false, new AuthorityKeyIdentifier(id));
        }
        return draft;
    }

    private String certify(PublicKey holder, Identity identity, Clock clock, Instant end) {
        Profile profile = new Profile(identity);
        try {
            X509v3CertificateBuilder draft = signedDraft(profile.subject(), holder, clock.instant(), end)
                    .addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
                    .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature));
            profile.addTo(draft);
            return sign(draft, key);
        } catch (IOException | OperatorCreationException e) {
            throw new IllegalStateException("cannot issue a certificate for " + identity.commonName(), e);
        }
    }

    /** Why the held credential must be replaced; empty if it can stay. */
    public Optional<String> objection(Credential held, Identity wanted, Clock clock) {
        X509Certificate leaf = Pem.certificate(held.certificate()).orElse(null);
        if (leaf == null) {
            return Optional.of("the certificate is unreadable");
        }
        PrivateKey leafKey = Pem.key(held.key()).orElse(null);
        if (leafKey == null) {
            return Optional.of("the key is unreadable");
        }
        if (!issued(certificate, leaf)) {
            return Optional.of("another CA issued it (" + leaf.getIssuerX500Principal() + ")");
        }
        if (!Keys.belongTogether(leafKey, leaf.getPublicKey())) {
            return Optional.of("the key does not match the certificate");
        }
        try {
            return new Profile(wanted).difference(leaf).or(() -> outOfDate(leaf, wanted, clock.instant()));
        } catch (CertificateParsingException e) {
            return Optional.of("the certificate is unreadable");
        }
    }

    private Optional<String> outOfDate(X509Certificate leaf, Identity holder, Instant now) {
        Instant start = leaf.getNotBefore().toInstant();
        if (start.isAfter(now)) {
            return Optional.of("it is not valid until " + start);
        }
        Instant end = end(leaf);
        boolean due = !holder.person() || end.isBefore(now.plus(PERSONAL_LIFE.dividedBy(3)));
        if (due && endIfIssued(holder, now).isAfter(end)) {
            return Optional.of((end.isBefore(now) ? "it expired at " : "it expires at ") + end);
        }
        return Optional.empty();
    }

    /** Whether the certificate is readable, and another authority's. */
    public boolean disowns(String leaf) {
        return Pem.certificate(leaf).filter(own -> !issued(certificate, own)).isPresent();
    }

    /** Both are PEM, and the first may list several authorities. Dates do not count. */
    public static boolean signed(String issuers, String leaf) {
        return Pem.certificate(leaf)
                .filter(own -> Pem.certificates(issuers).stream().anyMatch(by -> issued(by, own)))
                .isPresent();
    }

    private static boolean issued(X509Certificate issuer, X509Certificate leaf) {
        try {
            leaf.verify(issuer.getPublicKey());
            return leaf.getIssuerX500Principal().equals(issuer.getSubjectX500Principal());
        } catch (GeneralSecurityException e) {
            return false;
        }
    }

    private Instant endIfIssued(Identity holder, Instant now) {
        return holder.person()
                ? Collections.min(List.of(now.plus(PERSONAL_LIFE).truncatedTo(ChronoUnit.SECONDS), end(certificate)))
                : end(certificate);
    }

    private static Instant end(X509Certificate certificate) {
        return certificate.getNotAfter().toInstant();
    }

    private static X509v3CertificateBuilder draft(
            X500Name issuer, X500Name subject, PublicKey key, Instant now, Instant end) {
        BigInteger serial = new BigInteger(126, new SecureRandom()).setBit(126);
        return new JcaX509v3CertificateBuilder(
                issuer, serial, Date.from(now.minus(BACKDATE)), Date.from(end), subject, key);
    }

    private static String sign(X509v3CertificateBuilder draft, PrivateKey key)
            throws IOException, OperatorCreationException {
        return Pem.write(
                "CERTIFICATE",
                draft.build(new JcaContentSignerBuilder(Keys.signatureAlgorithm(key)).build(key))
                        .getEncoded());
    }
}
