package provision.components;

import provision.cluster.Component;
import provision.diagnostic.Secret;
import provision.host.Script;
import provision.pki.Credential;
import provision.plan.Change;
import provision.plan.Machine;
import provision.plan.Site;

/** Tries a credential at a daemon's door. It travels on standard input, so the try is a change, though it changes nothing. */
public record Knock(String daemon, String address, String port) {
    public static Knock apiserver(Site site, Machine host) {
        return new Knock(
                Component.APISERVER.binary(),
                host.ip(),
                Integer.toString(site.network().apiPort()));
    }

    public static Secret pem(Credential credential) {
        return new Secret(credential.certificate() + credential.key().reveal());
    }

    /**
     * Fails unless the daemon answers as expected.
     *
     * @param credential a token, or a certificate with its key
     */
    public Change expecting(boolean accepted, String what, Secret credential) {
        String verdict = accepted ? "accept" : "refuse";
        return Change.of(
                        "see " + daemon + " at " + address + " " + verdict + " " + what,
                        Script.of("knock", verdict, daemon, address, port))
                .reading(credential.reveal());
    }
}
