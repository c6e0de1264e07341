package provision.components;

import provision.kube.Layout;
import provision.pki.Authority;
import provision.pki.Identity;
import provision.plan.Site;

/** A certificate with its key, named as in {@link Layout}. */
public record Issued(String name, Authority authority, Identity identity, Kubeconfig kubeconfig) {

    /** Whether it comes with a kubeconfig, and which stage writes that. */
    public enum Kubeconfig {
        NONE,
        CERTS,
        /** The server that a node's daemons use can change, and is proved first. */
        NODE
    }

    public Issued(String name, Authority authority, Identity identity) {
        this(name, authority, identity, Kubeconfig.NONE);
    }

    /** For a daemon on the nodes that is a client of the API. */
    public static Issued nodeClient(Site site, String name, String user) {
        return new Issued(name, site.trust().cluster(), Identities.client(user), Kubeconfig.NODE);
    }
}
