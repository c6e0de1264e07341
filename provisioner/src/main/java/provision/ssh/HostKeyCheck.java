package provision.ssh;

import com.hierynomus.sshj.userauth.certificate.Certificate;
import java.io.IOException;
import java.security.PublicKey;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.schmizz.sshj.common.Buffer;
import net.schmizz.sshj.common.KeyType;
import net.schmizz.sshj.transport.verification.HostKeyVerifier;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Finding;
import provision.ssh.KnownHosts.Entry;
import provision.ssh.KnownHosts.Kind;

/** Judges the key of one hop during the key exchange, before any credential is sent. It never asks. */
final class HostKeyCheck implements HostKeyVerifier {
    private static final int HOST_CERTIFICATE = 2;

    private final Hop hop;
    private final HostKeyStore store;
    private final Consumer<Finding> remarks;
    private final List<Entry> atStart;
    private volatile @Nullable Finding refusal;
    private volatile @Nullable SshKey unknown;

    HostKeyCheck(Hop hop, HostKeyStore store, Consumer<Finding> remarks) {
        this.hop = hop;
        this.store = store;
        this.remarks = remarks;
        this.atStart = store.find(hop, hop.knownAs());
    }

    Optional<Finding> refusal() {
        return Optional.ofNullable(refusal);
    }

    /** The key, if it was refused only because nobody has confirmed it. */
    Optional<SshKey> unknown() {
        return Optional.ofNullable(unknown);
    }

    /** Has the server prove a key of a type that is on file. */
    @Override
    public List<String> findExistingAlgorithms(String ignoredHost, int ignoredPort) {
        if (!of(atStart, Kind.AUTHORITY).isEmpty() && of(atStart, Kind.PLAIN).isEmpty()) {
            return Stream.of(KeyType.values())
                    .map(KeyType::toString)
                    .filter(type -> type.contains("-cert-"))
                    .toList();
        }
        return of(atStart, Kind.PLAIN).stream().map(entry -> entry.key().type()).toList();
    }

    @Override
    public boolean verify(String ignoredHost, int ignoredPort, PublicKey offered) {
        refusal = judge(offered).orElse(null);
        return refusal == null;
    }

    private Optional<Finding> judge(PublicKey offered) {
        SshKey key = SshKey.of(offered instanceof Certificate<?> certificate ? certificate.getKey() : offered);
        SshKey signer = offered instanceof Certificate<?> certificate ? SshKey.of(certificate.getSignatureKey()) : key;
        List<Entry> entries = store.find(hop, hop.knownAs());
        List<Entry> portless = store.find(hop, hop.name());
        Optional<Entry> revoked = Stream.concat(entries.stream(), portless.stream())
                .filter(entry -> entry.kind() == Kind.REVOKED)
                .filter(entry -> entry.key().equals(key) || entry.key().equals(signer))
                .findFirst();
        if (revoked.isPresent()) {
            return Optional.of(revoked(revoked.get()));
        }
        // As in OpenSSH, a line without a port can vouch for a key on another port, but not contradict it.
        List<Entry> vouching = of(entries, Kind.PLAIN).isEmpty()
                ? Stream.concat(entries.stream(), portless.stream()).toList()
                : entries;
        if (holds(vouching, Kind.PLAIN, key)
                || (offered instanceof Certificate<?> certificate
                        && holds(vouching, Kind.AUTHORITY, signer)
                        && isValid(certificate))) {
            return Optional.empty();
        }
        if (of(entries, Kind.PLAIN).isEmpty()) {
            if (hop.trust().newKeys() != Hop.NewKeys.ACCEPT) {
                unknown = key;
                return Optional.of(unknown(key));
            }
            store.accept(hop, key).ifPresent(remarks);
            entries = store.find(hop, hop.knownAs());
        }
        return holds(entries, Kind.PLAIN, key) ? Optional.empty() : Optional.of(changed(key, of(entries, Kind.PLAIN)));
    }

    private boolean isValid(Certificate<?> certificate) {
        try {
            byte[] blob = new Buffer.PlainBuffer().putPublicKey(certificate).getCompactData();
            return certificate.getType() == HOST_CERTIFICATE
                    && certificate.getCritOptions().isEmpty()
                    && KeyType.CertUtils.verifyHostCertificate(blob, certificate, hop.name()) == null;
        } catch (IOException e) {
            return false;
        }
    }

    private Finding unknown(SshKey key) {
        return Finding.error("ssh-host-key-unknown", "the host key is not in known_hosts")
                .seen(hop.knownAs() + " offers " + key + "\n" + hop.trust().addTo() + " has no key for it")
                .from(hop.origin("ansible_host"))
                .fix("compare the fingerprint with \"ssh-keygen -lf " + fileOnHost(key)
                        + "\" on the host's console, then run again with --accept-new-host-keys");
    }

    private Finding changed(SshKey key, List<Entry> known) {
        Entry closest = known.stream()
                .filter(entry -> entry.key().type().equals(key.type()))
                .findFirst()
                .orElse(known.get(0));
        String removals = known.stream()
                .map(entry -> ShellWords.join(List.of(
                        "ssh-keygen", "-R", hop.knownAs(), "-f", entry.origin().file())))
                .distinct()
                .collect(Collectors.joining(" && "));
        return Finding.error("ssh-host-key-changed", "the host key differs from the one in known_hosts")
                .seen(hop.knownAs() + " offers " + key + "\n" + closest.origin() + " has " + closest.key()
                        + "\nno credential was sent")
                .from(closest.origin())
                .fix("if the host was not rebuilt, someone may be intercepting the connection. If it was, compare the"
                        + " fingerprint on its console, then remove the old key: " + removals);
    }

    private Finding revoked(Entry entry) {
        return Finding.error("ssh-host-key-revoked", "the host key is marked as revoked")
                .seen(hop.knownAs() + " relies on " + entry.key() + "\nno credential was sent")
                .from(entry.origin())
                .fix("give the host new keys: remove /etc/ssh/ssh_host_*, run \"ssh-keygen -A\" and restart sshd");
    }

    private static String fileOnHost(SshKey key) {
        return "/etc/ssh/ssh_host_" + key.type().replaceFirst("^ssh-", "").replaceFirst("-.*", "") + "_key.pub";
    }

    private static boolean holds(List<Entry> entries, Kind kind, SshKey key) {
        return of(entries, kind).stream().anyMatch(entry -> entry.key().equals(key));
    }

    private static List<Entry> of(List<Entry> entries, Kind kind) {
        return entries.stream().filter(entry -> entry.kind() == kind).toList();
    }
}
