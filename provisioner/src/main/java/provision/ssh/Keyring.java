package provision.ssh;

import com.hierynomus.sshj.userauth.agent.AgentIdentity;
import com.hierynomus.sshj.userauth.agent.AgentProxy;
import com.hierynomus.sshj.userauth.agent.UnixSocketAgentConnection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PublicKey;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Failure;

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
    List<SshIdentity> identities(Hop hop) {
        Hop.Credentials credentials = hop.credentials();
        String socket = credentials.agentSocket();
        List<SshIdentity.InAgent> agent =
                socket == null || socket.isEmpty() ? List.of() : agents.computeIfAbsent(socket, this::askAgent);
        List<SshIdentity> identities = new ArrayList<>();
        try {
            for (Path path : credentials.keyFiles()) {
                identities.addAll(fromFile(path, credentials.certificate(), agent, true));
            }
        } catch (Failure failure) {
            throw new Failure(failure.findings().get(0).from(hop.origin("ansible_ssh_private_key_file")));
        }
        credentials.configKeys().forEach(path -> identities.addAll(ifUsable(path, credentials, agent)));
        if (!credentials.identitiesOnly()) {
            identities.addAll(agent);
        }
        for (String name : credentials.defaultKeys() ? DEFAULT_FILES : List.<String>of()) {
            identities.addAll(ifUsable(options.home().resolve(".ssh").resolve(name), credentials, agent));
        }
        Set<Object> seen = new HashSet<>();
        return identities.stream()
                .filter(identity ->
                        seen.add(identity.key().<Object>map(SshKey::of).orElse(identity)))
                .toList();
    }

    /** Where the private file is missing or of no use here, its public half may still pick a key from the agent. */
    private List<SshIdentity> ifUsable(Path path, Hop.Credentials credentials, List<SshIdentity.InAgent> agent) {
        for (Path file : List.of(path, Path.of(path + ".pub"))) {
            try {
                if (Files.exists(file)) {
                    return fromFile(file, credentials.certificate(), agent, false);
                }
            } catch (Failure failure) {
                options.trace().accept("skipping " + file + ": " + failure.getMessage());
            }
        }
        return List.of();
    }

    private List<SshIdentity> fromFile(
            Path path, @Nullable Path certificateFile, List<SshIdentity.InAgent> agent, boolean named) {
        KeyFile file = files.computeIfAbsent(path, KeyFile::new);
        List<SshIdentity> identities = new ArrayList<>();
        Optional<PublicKey> certificate =
                KeyFile.readPublic(certificateFile != null ? certificateFile : Path.of(path + "-cert.pub"));
        for (Optional<PublicKey> key :
                certificate.isPresent() ? List.of(certificate, file.publicKey()) : List.of(file.publicKey())) {
            Optional<SshIdentity.InAgent> held = agent.stream()
                    .filter(candidate -> candidate.key().map(SshKey::of).equals(key.map(SshKey::of)))
                    .findFirst();
            if (file.unlocked().isEmpty() && held.isPresent()) {
                identities.add(
                        new SshIdentity.InAgent(held.get().agent(), held.get().identity(), named));
            } else if (!file.isPublicOnly()) {
                identities.add(new SshIdentity.InFile(file, key, named));
            }
        }
        if (identities.isEmpty()) {
            throw KeyFile.unusable(path, "holds a public key, not a private one", "no agent has its private half");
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
