package provision.ssh;

import com.hierynomus.sshj.userauth.agent.AgentIdentity;
import com.hierynomus.sshj.userauth.agent.AgentProxy;
import com.hierynomus.sshj.userauth.agent.UnixSocketAgentConnection;
import com.hierynomus.sshj.userauth.certificate.Certificate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;

/** The key files and agents of a run, each opened once. */
final class Keyring implements AutoCloseable {
    private static final List<String> DEFAULT_FILES = List.of("id_ed25519", "id_ecdsa", "id_rsa");

    private final SshOptions options;
    private final Map<Path, KeyFile> files = new ConcurrentHashMap<>();
    private final Map<String, List<SshIdentity.InAgent>> agents = new ConcurrentHashMap<>();
    private final List<AgentProxy> connections = new CopyOnWriteArrayList<>();

    Keyring(SshOptions options) {
        this.options = options;
    }

    /** The keys to offer, in order: the named ones, ssh_config's, the agent's, and the default files if none is named. */
    List<SshIdentity> identities(Hop hop, Consumer<Finding> remarks) {
        Hop.Credentials credentials = hop.credentials();
        String socket = credentials.agentSocket();
        List<SshIdentity.InAgent> agent =
                socket == null || socket.isEmpty() ? List.of() : agents.computeIfAbsent(socket, this::askAgent);
        // Signing services tell their users to name the certificate with -i, beside its key.
        List<Path> certificateFiles = Stream.of(
                        credentials.certificates(), credentials.keyFiles(), credentials.configKeys())
                .flatMap(List::stream)
                .filter(file -> certificate(file).isPresent())
                .toList();
        List<SshIdentity> keys = new ArrayList<>();
        List<Finding> absent = new ArrayList<>();
        for (Path path : credentials.keyFiles()) {
            try {
                keys.addAll(
                        certificateFiles.contains(path) ? ifUsable(keyOf(path), agent) : fromFile(path, agent, true));
            } catch (Failure failure) {
                Finding finding = failure.findings().get(0).from(hop.origin("ansible_ssh_private_key_file"));
                if (!Files.notExists(path)) {
                    throw new Failure(finding);
                }
                absent.add(finding);
                keys.addAll(ifUsable(path, agent));
            }
        }
        credentials
                .configKeys()
                .forEach(path -> keys.addAll(ifUsable(certificateFiles.contains(path) ? keyOf(path) : path, agent)));
        if (!credentials.identitiesOnly()) {
            keys.addAll(agent);
        }
        for (String name : credentials.defaultKeys() ? DEFAULT_FILES : List.<String>of()) {
            keys.addAll(ifUsable(options.home().resolve(".ssh").resolve(name), agent));
        }
        if (keys.isEmpty() && !absent.isEmpty()) {
            throw new Failure(absent.get(0));
        }
        absent.forEach(finding -> remarks.accept(finding.lowered(", so other keys are tried")));
        List<SshIdentity> signers = Stream.concat(keys.stream(), agent.stream()).toList();
        Set<Object> seen = new HashSet<>();
        return Stream.concat(
                        certificateFiles.stream().flatMap(file -> certified(file, signers).stream()), keys.stream())
                .filter(identity ->
                        seen.add(identity.key().<Object>map(SshKey::of).orElse(identity)))
                .toList();
    }

    private static Path keyOf(Path certificate) {
        return Path.of(certificate.toString().replaceFirst("(-cert)?\\.pub$", ""));
    }

    private static Optional<Certificate<?>> certificate(Path file) {
        return KeyFile.readPublic(file)
                .flatMap(key -> key instanceof Certificate<?> signed ? Optional.of(signed) : Optional.empty());
    }

    /** The certificate in a file, with whichever of these can sign for it. A key that is still locked may be the one. */
    private static Optional<SshIdentity> certified(Path file, List<SshIdentity> signers) {
        return certificate(file)
                .flatMap(certificate -> Stream.of(
                                Optional.of(SshKey.of(certificate)),
                                Optional.of(SshKey.of(certificate.getKey())),
                                Optional.<SshKey>empty())
                        .flatMap(wanted -> signers.stream()
                                .filter(signer -> signer.key().map(SshKey::of).equals(wanted)))
                        .findFirst()
                        .map(signer -> signer instanceof SshIdentity.InFile held
                                ? new SshIdentity.InFile(held.file(), Optional.of(certificate), held.named())
                                : signer instanceof SshIdentity.InAgent inAgent
                                                && !(inAgent.identity().getPublicKey() instanceof Certificate<?>)
                                        ? new SshIdentity.Certified(inAgent, certificate)
                                        : signer));
    }

    /** Where the private file is missing or of no use here, its public half may still pick a key from the agent. */
    private List<SshIdentity> ifUsable(Path path, List<SshIdentity.InAgent> agent) {
        for (Path file : List.of(path, Path.of(path + ".pub"))) {
            try {
                if (Files.exists(file)) {
                    return fromFile(file, agent, false);
                }
            } catch (Failure failure) {
                options.trace().accept("skipping " + file + ": " + failure.getMessage());
            }
        }
        return List.of();
    }

    /** The key, behind the certificate that lies beside it. */
    private List<SshIdentity> fromFile(Path path, List<SshIdentity.InAgent> agent, boolean named) {
        KeyFile file = files.computeIfAbsent(path, KeyFile::new);
        Optional<SshIdentity> key = agent.stream()
                .filter(held -> file.unlocked().isEmpty()
                        && held.key().map(SshKey::of).equals(file.publicKey().map(SshKey::of)))
                .<SshIdentity>map(held -> new SshIdentity.InAgent(held.agent(), held.identity(), named))
                .findFirst()
                .or(() -> file.needsAgent()
                        ? Optional.empty()
                        : Optional.of(new SshIdentity.InFile(file, file.publicKey(), named)));
        List<SshIdentity> signers = Stream.concat(
                        key.stream(),
                        agent.stream().filter(held -> file.unlocked().isEmpty()))
                .toList();
        List<SshIdentity> identities = Stream.concat(
                        certified(Path.of(keyOf(path) + "-cert.pub"), signers).stream(), key.stream())
                .toList();
        if (identities.isEmpty()) {
            throw file.isPublicOnly()
                    ? KeyFile.unusable(path, "holds a public key, not a private one", "no agent has its private half")
                    : KeyFile.unusable(path, "belongs to a FIDO device", "no agent has it; load it with ssh-add");
        }
        return identities;
    }

    private List<SshIdentity.InAgent> askAgent(String socket) {
        try {
            AgentProxy agent = new AgentProxy(new UnixSocketAgentConnection(socket));
            connections.add(agent);
            List<SshIdentity.InAgent> identities = new ArrayList<>();
            for (AgentIdentity identity : agent.getIdentities()) {
                identities.add(new SshIdentity.InAgent(agent, identity, false));
            }
            return identities;
        } catch (IOException e) {
            options.trace().accept("skipping the agent at " + socket + ": " + Causes.of(e));
            return List.of();
        }
    }

    @Override
    public void close() {
        for (AgentProxy agent : connections) {
            try {
                agent.close();
            } catch (IOException e) {
                options.trace().accept("closing the agent: " + Causes.of(e));
            }
        }
    }
}
