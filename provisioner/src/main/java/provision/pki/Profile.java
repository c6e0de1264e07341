package provision.pki;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.DERUTF8String;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.cert.CertIOException;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.util.IPAddress;

/** How an identity is written into a certificate, and whether a certificate says the same. */
record Profile(Identity identity) {

    X500Name subject() {
        // Given a plain string, the builder would read a leading "#" as hex and a backslash as an escape.
        X500NameBuilder name = new X500NameBuilder();
        identity.organizations().forEach(group -> name.addRDN(BCStyle.O, new DERUTF8String(group)));
        return name.addRDN(BCStyle.CN, new DERUTF8String(identity.commonName())).build();
    }

    void addTo(X509v3CertificateBuilder certificate) throws CertIOException {
        if (!purposes().isEmpty()) {
            certificate.addExtension(
                    Extension.extendedKeyUsage,
                    false,
                    new ExtendedKeyUsage(purposes().toArray(KeyPurposeId[]::new)));
        }
        GeneralName[] names = names().stream()
                .map(name ->
                        new GeneralName(IPAddress.isValid(name) ? GeneralName.iPAddress : GeneralName.dNSName, name))
                .toArray(GeneralName[]::new);
        if (names.length > 0) {
            certificate.addExtension(Extension.subjectAlternativeName, false, new GeneralNames(names));
        }
    }

    Optional<String> difference(X509Certificate held) throws CertificateParsingException {
        X500Name subject = X500Name.getInstance(held.getSubjectX500Principal().getEncoded());
        if (!values(subject, BCStyle.CN).equals(Set.of(identity.commonName()))
                || !values(subject, BCStyle.O).equals(Set.copyOf(identity.organizations()))) {
            return Optional.of("its subject is " + subject + ", not " + subject());
        }
        List<String> usages = Objects.requireNonNullElse(held.getExtendedKeyUsage(), List.of());
        if (!Set.copyOf(usages)
                .equals(purposes().stream().map(KeyPurposeId::getId).collect(Collectors.toSet()))) {
            String wanted = identity.server() ? identity.client() ? "a server and client" : "a server" : "a client";
            return Optional.of("its usages are not those of " + wanted);
        }
        Set<String> names = new TreeSet<>();
        if (held.getSubjectAlternativeNames() != null) {
            held.getSubjectAlternativeNames().forEach(entry -> names.add(canonical(String.valueOf(entry.get(1)))));
        }
        List<String> changes = new ArrayList<>();
        without(names(), names).ifPresent(missing -> changes.add("lack " + missing));
        without(names, names()).ifPresent(extra -> changes.add("still include " + extra));
        return changes.isEmpty() ? Optional.empty() : Optional.of("its names " + String.join(" and ", changes));
    }

    private List<KeyPurposeId> purposes() {
        List<KeyPurposeId> purposes = new ArrayList<>();
        if (identity.server()) {
            purposes.add(KeyPurposeId.id_kp_serverAuth);
        }
        if (identity.client()) {
            purposes.add(KeyPurposeId.id_kp_clientAuth);
        }
        return purposes;
    }

    private Set<String> names() {
        return identity.names().stream().map(Profile::canonical).collect(Collectors.toCollection(TreeSet::new));
    }

    private static String canonical(String name) {
        if (!IPAddress.isValid(name)) {
            // Go refuses a whole certificate in which one DNS name ends with a dot.
            return name.toLowerCase(Locale.ROOT).replaceFirst("\\.$", "");
        }
        try {
            return InetAddress.getByName(name).getHostAddress();
        } catch (UnknownHostException e) {
            return name;
        }
    }

    private static Optional<String> without(Set<String> names, Set<String> others) {
        return names.stream().filter(name -> !others.contains(name)).reduce((a, b) -> a + ", " + b);
    }

    static Optional<String> commonName(X509Certificate certificate) {
        return values(X500Name.getInstance(certificate.getSubjectX500Principal().getEncoded()), BCStyle.CN).stream()
                .findFirst();
    }

    private static Set<String> values(X500Name name, ASN1ObjectIdentifier type) {
        return Arrays.stream(name.getRDNs())
                .flatMap(part -> Arrays.stream(part.getTypesAndValues()))
                .filter(attribute -> attribute.getType().equals(type))
                .map(attribute -> attribute.getValue().toString())
                .collect(Collectors.toSet());
    }
}
