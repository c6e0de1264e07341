package provision.ssh;

import com.hierynomus.sshj.userauth.agent.AgentIdentity;
import com.hierynomus.sshj.userauth.agent.AgentProxy;
import com.hierynomus.sshj.userauth.agent.AuthAgent;
import java.io.IOException;
import java.security.KeyPair;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.util.Optional;
import net.schmizz.sshj.common.Buffer;
import net.schmizz.sshj.common.KeyType;
import net.schmizz.sshj.common.SSHPacket;
import net.schmizz.sshj.transport.TransportException;
import net.schmizz.sshj.userauth.UserAuthException;
import net.schmizz.sshj.userauth.keyprovider.KeyProvider;
import net.schmizz.sshj.userauth.method.AuthMethod;
import net.schmizz.sshj.userauth.method.AuthPublickey;

/** A key that can be offered to a server. */
sealed interface SshIdentity {
    Optional<PublicKey> key();

    /** Whether the inventory asks for this key. */
    boolean named();

    String description();

    /** Offers the key with its best signature algorithm, or with every one. Each costs one of the server's few tries */
    AuthMethod method(boolean everyAlgorithm);

    /** A key that an agent signs with. */
    record InAgent(AgentProxy agent, AgentIdentity identity, boolean named) implements SshIdentity {
        @Override
        public Optional<PublicKey> key() {
            return Optional.of(identity.getPublicKey());
        }

        @Override
        public String description() {
            return "agent key " + Causes.printable(identity.getComment()) + " (" + SshKey.of(identity.getKeyBlob())
                    + ")";
        }

        @Override
        public AuthMethod method(boolean everyAlgorithm) {
            return new AuthAgent(agent, identity) {
                @Override
                public boolean shouldRetry() {
                    return everyAlgorithm && super.shouldRetry();
                }
            };
        }
    }

    /** A certificate from a file, for a key that only the agent holds. */
    record Certified(InAgent signer, PublicKey certificate) implements SshIdentity {
        @Override
        public Optional<PublicKey> key() {
            return Optional.of(certificate);
        }

        @Override
        public boolean named() {
            return signer.named();
        }

        @Override
        public String description() {
            return "a certificate for " + signer.description();
        }

        @Override
        public AuthMethod method(boolean everyAlgorithm) {
            return new AuthAgent(signer.agent(), signer.identity()) {
                @Override
                public boolean shouldRetry() {
                    return everyAlgorithm && super.shouldRetry();
                }

                @Override
                protected SSHPacket putPubKey(SSHPacket request) throws UserAuthException {
                    try {
                        String algorithm = getPublicKeyAlgorithm(
                                        KeyType.fromKey(signer.identity().getPublicKey()))
                                .getKeyAlgorithm();
                        return request.putString(algorithm.replace("@openssh.com", "") + "-cert-v01@openssh.com")
                                .putString(new Buffer.PlainBuffer()
                                        .putPublicKey(certificate)
                                        .getCompactData());
                    } catch (TransportException e) {
                        throw new UserAuthException("no KeyAlgorithm for the certificate's key", e);
                    }
                }
            };
        }
    }

    /** A key file, with its own public key or a certificate for it. */
    record InFile(KeyFile file, Optional<PublicKey> key, boolean named) implements SshIdentity, KeyProvider {
        @Override
        public String description() {
            return file.path() + key.map(known -> " (" + SshKey.of(known) + ")").orElse("");
        }

        @Override
        public AuthMethod method(boolean everyAlgorithm) {
            return new AuthPublickey(this) {
                @Override
                public boolean shouldRetry() {
                    return everyAlgorithm && super.shouldRetry();
                }
            };
        }

        @Override
        public PrivateKey getPrivate() throws Locked {
            return file.unlocked().orElseThrow(Locked::new).getPrivate();
        }

        @Override
        public PublicKey getPublic() throws Locked {
            return key.or(() -> file.unlocked().map(KeyPair::getPublic)).orElseThrow(Locked::new);
        }

        @Override
        public KeyType getType() throws Locked {
            return KeyType.fromKey(getPublic());
        }
    }

    /** Hands the question for a passphrase back from sshj's reader thread, once the key is known to be needed. */
    final class Locked extends IOException {
        private static final long serialVersionUID = 1L;
    }
}
