package provision.journal;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.diagnostic.Secret;
import provision.engine.KubeconfigStore;
import provision.engine.Request;
import provision.io.AtomicFile;
import provision.io.FileError;

/** What the controller keeps for one inventory: the admin kubeconfig, and each run's journal and log. */
public final class StateFolder implements KubeconfigStore {
    private static final int FORMAT = 1;
    private static final String FORMAT_FILE = "provision-format";
    private static final String CLUSTER_FILE = "provision-cluster";
    private static final String KEPT_KUBECONFIG = "kubeconfig.before-provision";

    private final Path root;

    /** Touches nothing: only {@link #begin} creates the folder. */
    public StateFolder(Path root) {
        this.root = root.toAbsolutePath();
    }

    /** The default: {@code .provision/hosts/} beside {@code hosts.yaml}. */
    public static StateFolder beside(Path inventory) {
        Path file = inventory.toAbsolutePath().normalize();
        String name = Objects.toString(file.getFileName(), "inventory");
        int dot = name.lastIndexOf('.');
        return new StateFolder(file.resolveSibling(".provision").resolve(dot > 0 ? name.substring(0, dot) : name));
    }

    public Path root() {
        return root;
    }

    public Path kubeconfig() {
        return root.resolve("kubeconfig");
    }

    /** Opens the journal of a new run, which also proves that the folder can be written. */
    public Journal begin(String command, Request.Mode mode, Clock clock) {
        return begin(command, Journal.label(mode), clock);
    }

    /** Another procedure's run goes under that one's name, which keeps it from {@code retry} and {@code stages}. */
    public Journal begin(String command, String mode, Clock clock) {
        try {
            checkFormat();
            create();
            Journal journal = new Journal(newRun(), command, mode, clock);
            try {
                RunPruning.prune(root.resolve("runs"), runs());
            } catch (IOException | UncheckedIOException e) {
                journal.log("old runs could not be deleted: " + e);
            }
            return journal;
        } catch (IOException e) {
            throw unusable("written", e);
        }
    }

    /** What the earlier runs did; empty if there is no folder. */
    public JournalHistory history() {
        try {
            checkFormat();
            return JournalHistory.read(root.resolve("runs"), runs());
        } catch (IOException e) {
            throw unusable("read", e);
        }
    }

    public void dropKubeconfig() {
        try {
            Files.deleteIfExists(kubeconfig());
        } catch (IOException e) {
            throw unusable("written", e);
        }
    }

    /** The folders of the latest runs, oldest first. */
    public List<Path> latestRuns(int count) {
        try {
            List<Path> all = List.copyOf(runs().values());
            return all.subList(Math.max(0, all.size() - count), all.size());
        } catch (IOException e) {
            throw unusable("read", e);
        }
    }

    /** The numbers of the runs on record, oldest first. */
    public List<Integer> runNumbers() {
        try {
            checkFormat();
            return List.copyOf(runs().keySet());
        } catch (IOException e) {
            throw unusable("read", e);
        }
    }

    /** What a run has recorded so far; empty if there is no such run, or no line of its journal is left. */
    public Optional<RecordedRun> run(int number) {
        try {
            Path folder = runs().get(number);
            return folder == null ? Optional.empty() : JournalReader.read(number, folder);
        } catch (IOException e) {
            throw unusable("read", e);
        }
    }

    @Override
    public Optional<Secret> readKubeconfig() {
        try {
            return Optional.of(new Secret(read(kubeconfig())));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw unusable("read", e);
        }
    }

    @Override
    public void writeKubeconfig(Secret kubeconfig) {
        try {
            create();
            // A link, as to ~/.kube/config, stays one.
            AtomicFile.write(
                    Files.exists(kubeconfig()) ? kubeconfig().toRealPath() : kubeconfig(), kubeconfig.reveal());
        } catch (IOException e) {
            throw unusable("written", e);
        }
    }

    @Override
    public Optional<String> clusterId() {
        try {
            Path file = root.resolve(CLUSTER_FILE);
            return Files.exists(file) ? Optional.of(read(file).strip()).filter(id -> !id.isEmpty()) : Optional.empty();
        } catch (IOException e) {
            throw unusable("read", e);
        }
    }

    @Override
    public void rememberCluster(String id) {
        try {
            if (!clusterId().equals(Optional.of(id))) {
                create();
                AtomicFile.write(root.resolve(CLUSTER_FILE), id + "\n");
            }
        } catch (IOException e) {
            throw unusable("written", e);
        }
    }

    /** For a cluster that has ended. */
    public void forgetCluster() {
        try {
            Files.deleteIfExists(root.resolve(CLUSTER_FILE));
        } catch (IOException e) {
            throw unusable("written", e);
        }
    }

    private void checkFormat() throws IOException {
        Path file = root.resolve(FORMAT_FILE);
        if (!Files.exists(file)) {
            return;
        }
        String format = read(file).strip();
        if (!format.equals(String.valueOf(FORMAT))) {
            boolean newer = format.matches("[1-9][0-9]*");
            throw new Failure(Finding.error(
                            "state-folder-format",
                            newer
                                    ? "the state folder was written by a newer provision"
                                    : "the state folder's format version is damaged")
                    .seen((newer ? "it has format " + format : "the file holds no version number")
                            + "; this provision reads format " + FORMAT)
                    .from(new Origin(file.toString(), 0, ""))
                    .fix((newer ? "use the newer provision" : "move the folder away")
                            + ", or give another folder with --state-dir: \"up\" needs nothing from the old one"));
        }
    }

    private void create() throws IOException {
        if (!Files.exists(root.resolve(FORMAT_FILE))) {
            Files.createDirectories(root);
            boolean ours;
            try (Stream<Path> entries = Files.list(root)) {
                ours = entries.findAny().isEmpty();
            }
            // --state-dir may name a folder with the user's own files: keep its mode, and hide only ours from git.
            if (ours) {
                Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwx------"));
            } else if (Files.isRegularFile(kubeconfig())) {
                AtomicFile.write(root.resolve(KEPT_KUBECONFIG), read(kubeconfig()));
            }
            Path ignore = root.resolve(".gitignore");
            String rules = ours ? "*\n" : "/kubeconfig*\n/runs/\n/" + FORMAT_FILE + "\n/" + CLUSTER_FILE + "\n";
            if (Files.exists(ignore)) {
                Files.writeString(ignore, "\n" + rules, StandardOpenOption.APPEND);
            } else {
                Files.writeString(ignore, rules);
            }
            AtomicFile.write(root.resolve(FORMAT_FILE), FORMAT + "\n");
        }
        // The backups that upgrade once left here hold every key. They may be the only copies, so they stay.
        Path backups = root.resolve("backups");
        if (Files.isDirectory(backups) && Files.isWritable(backups) && !Files.exists(backups.resolve(".gitignore"))) {
            Files.writeString(backups.resolve(".gitignore"), "/.gitignore\n*-upgrade*.backup*\n");
        }
        if (!Files.isWritable(root)) {
            throw new AccessDeniedException(root.toString());
        }
        Files.createDirectories(
                root.resolve("runs"),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }

    /** Runs are numbered, so that their order survives a clock that was set back. */
    private Path newRun() throws IOException {
        NavigableMap<Integer, Path> runs = runs();
        int number = Math.max(JournalHistory.summarised(root.resolve("runs")), runs.isEmpty() ? 0 : runs.lastKey()) + 1;
        while (true) {
            try {
                return Files.createDirectory(root.resolve("runs").resolve(String.format(Locale.ROOT, "%04d", number)));
            } catch (FileAlreadyExistsException takenByAnotherRun) {
                number++;
            }
        }
    }

    private NavigableMap<Integer, Path> runs() throws IOException {
        NavigableMap<Integer, Path> runs = new TreeMap<>();
        try (Stream<Path> entries = Files.list(root.resolve("runs"))) {
            entries.forEach(entry -> {
                String name = entry.getFileName().toString();
                if (name.matches("[0-9]{1,9}")) {
                    runs.put(Integer.valueOf(name), entry);
                }
            });
            return runs;
        } catch (NoSuchFileException e) {
            return runs;
        }
    }

    private static String read(Path file) throws IOException {
        return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
    }

    private Failure unusable(String verb, IOException cause) {
        return new Failure(Finding.error("state-folder-unusable", "the state folder cannot be " + verb)
                .seen(FileError.describe(cause))
                .from(new Origin(root.toString(), 0, ""))
                .fix("make it a folder that you own, on a disk with free space, or give another with --state-dir"));
    }
}
