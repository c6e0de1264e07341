package provision.pki;

import provision.diagnostic.Secret;

/** A certificate and its private key, both as PEM. */
public record Credential(String certificate, Secret key) {}
