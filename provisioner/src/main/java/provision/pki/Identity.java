package provision.pki;

import java.util.List;

/**
 * Whom a certificate is for, and what it may be used as.
 *
 * @param organizations the groups that Kubernetes puts the holder in
 * @param names DNS names and IP addresses
 */
public record Identity(
        String commonName, List<String> organizations, List<String> names, boolean server, boolean client) {
    public Identity {
        organizations = List.copyOf(organizations);
        names = List.copyOf(names);
    }
}
