package provision.pki;

import java.util.List;

/**
 * Whom a certificate is for, and what it may be used as.
 *
 * @param organizations the groups that Kubernetes puts the holder in
 * @param names DNS names and IP addresses
 * @param person whether it leaves the hosts, and so lasts a year; a daemon's lasts as long as its authority
 */
public record Identity(
        String commonName,
        List<String> organizations,
        List<String> names,
        boolean server,
        boolean client,
        boolean person) {
    public Identity {
        organizations = List.copyOf(organizations);
        names = List.copyOf(names);
    }

    /** A daemon's. */
    public Identity(String commonName, List<String> organizations, List<String> names, boolean server, boolean client) {
        this(commonName, organizations, names, server, client, false);
    }

    public Identity ofPerson() {
        return new Identity(commonName, organizations, names, server, client, true);
    }
}
