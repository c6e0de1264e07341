package provision.ssh;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;

/** The known_hosts files of a run, each read once, and the keys that the run has accepted. */
final class HostKeyStore {
    private final Map<Path, KnownHosts> files = new HashMap<>();
    /** Also holds the keys that went to /dev/null, or to a file that could not be written. */
    private final Map<List<Object>, KnownHosts.Entry> accepted = new HashMap<>();

    synchronized List<KnownHosts.Entry> find(Hop hop, String name) {
        List<KnownHosts.Entry> entries = new ArrayList<>();
        for (Path file : hop.trust().files()) {
            entries.addAll(files.computeIfAbsent(file, HostKeyStore::read).find(name));
        }
        KnownHosts.Entry entry = accepted.get(List.of(hop.trust().addTo(), name));
        if (entry != null && entries.stream().noneMatch(known -> known.key().equals(entry.key()))) {
            entries.add(entry);
        }
        return entries;
    }

    /** Trusts a key from now on, unless the host has one by now. Says so if it could not be saved. */
    synchronized Optional<Finding> accept(Hop hop, SshKey key) {
        String name = hop.knownAs();
        if (find(hop, name).stream().anyMatch(entry -> entry.kind() == KnownHosts.Kind.PLAIN)) {
            return Optional.empty();
        }
        Path file = hop.trust().addTo();
        accepted.put(
                List.of(file, name),
                new KnownHosts.Entry(KnownHosts.Kind.PLAIN, name, key, new Origin(file.toString(), 0, "")));
        try {
            append(file, (hop.trust().hash() ? hashed(name) : name) + " " + key.type() + " " + key.base64() + "\n");
            files.remove(file);
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(Finding.warning("ssh-known-hosts", "an accepted host key could not be saved")
                    .seen(file + ": " + e.getClass().getSimpleName() + ": " + Causes.of(e))
                    .fix("make the file writable, or name another with --known-hosts"));
        }
    }

    private static String hashed(String name) {
        byte[] salt = new byte[20];
        new SecureRandom().nextBytes(salt);
        return KnownHosts.hashed(name, salt);
    }

    /** One appending write, so that lines of other programs are neither lost nor split. */
    private static void append(Path file, String line) throws IOException {
        Path folder = file.toAbsolutePath().getParent();
        if (folder != null && !Files.isDirectory(folder)) {
            Files.createDirectories(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        }
        String before = Files.exists(file) ? Files.readString(file, StandardCharsets.ISO_8859_1) : "";
        String separator = before.isEmpty() || before.endsWith("\n") ? "" : "\n";
        Files.writeString(file, separator + line, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    private static KnownHosts read(Path file) {
        try {
            return KnownHosts.parse(file, Files.readString(file, StandardCharsets.ISO_8859_1));
        } catch (NoSuchFileException e) {
            return new KnownHosts(List.of());
        } catch (IOException e) {
            throw new Failure(Finding.error("ssh-known-hosts", "a known_hosts file cannot be read")
                    .seen(e.getClass().getSimpleName() + ": " + Causes.of(e))
                    .from(new Origin(file.toString(), 0, ""))
                    .fix("make it a readable file, or name another with --known-hosts"));
        }
    }
}
