package provision.e2e;

import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import provision.diagnostic.Secret;
import provision.pki.Authority;
import provision.pki.Credential;
import provision.pki.Identity;

/** Replaces a host's certificates by expired ones, with the authorities that a control-plane host holds. */
record ExpiredCertificates(LabHost control) {
    private static final String PKI = "/etc/kubernetes/pki/";

    /** Each is signed by its own authority for the key that the host holds, as if two years ago. */
    void plant(LabHost host) {
        Clock past = Clock.offset(Clock.systemUTC(), Duration.ofDays(-730));
        Map<String, Authority> authorities =
                Map.of("ca", authority("ca"), "etcd", authority("etcd/ca"), "front", authority("front-proxy-ca"));
        Identity identity = new Identity("old", List.of(), List.of(host.address(), "127.0.0.1"), true, true).ofPerson();
        for (String file : host.run("cd " + PKI + "; find * -name '*.crt' ! -name '*ca.crt'")
                .lines()
                .toList()) {
            String name = file.replace(".crt", "");
            Authority signer =
                    authorities.get(name.contains("etcd") ? "etcd" : name.contains("front") ? "front" : "ca");
            host.write(
                    PKI + file,
                    signer.renew(credential(host, name), identity, past).certificate());
        }
    }

    /** Gives a client of the API a certificate that is right, but lasts only a year. */
    void shorten(LabHost host, String name, String commonName) {
        Identity identity = new Identity(commonName, List.of(), List.of(), false, true).ofPerson();
        host.write(
                PKI + name + ".crt",
                authority("ca")
                        .renew(credential(host, name), identity, Clock.systemUTC())
                        .certificate());
    }

    private Authority authority(String name) {
        return Authority.load(credential(control, name)).orElseThrow();
    }

    private static Credential credential(LabHost host, String name) {
        return new Credential(
                host.run("cat " + PKI + name + ".crt"), new Secret(host.run("cat " + PKI + name + ".key")));
    }
}
