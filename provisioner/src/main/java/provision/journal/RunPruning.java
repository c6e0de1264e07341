package provision.journal;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import provision.io.AtomicFile;

/** Deletes old runs, once what {@code retry} and {@code stages} need of them is in a summary. */
final class RunPruning {
    static final int LATEST = 50;
    /** So that a {@code status} every minute does not push out the last {@code up}. */
    static final int LATEST_OF_A_MODE = 10;

    private RunPruning() {}

    /** Does nothing while another process prunes. */
    static void prune(Path folder, NavigableMap<Integer, Path> runs) throws IOException {
        if (runs.size() <= LATEST) {
            return;
        }
        try (FileChannel lock =
                FileChannel.open(folder.resolve("prune.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            if (!take(lock)) {
                return;
            }
            NavigableMap<Integer, Path> old = old(runs);
            if (old.isEmpty()) {
                return;
            }
            AtomicFile.write(
                    folder.resolve(JournalHistory.SUMMARY),
                    JournalHistory.read(folder, runs.headMap(old.lastKey(), true))
                            .summary());
            for (Path run : old.values()) {
                delete(run);
            }
        }
    }

    /** None from the first run on that is still going, since its results are not yet known. */
    private static NavigableMap<Integer, Path> old(NavigableMap<Integer, Path> runs) throws IOException {
        NavigableMap<Integer, Path> old = new TreeMap<>();
        Map<String, Integer> newer = new HashMap<>();
        int seen = 0;
        for (Map.Entry<Integer, Path> run : runs.descendingMap().entrySet()) {
            String mode = JsonLine.header(run.getValue().resolve(Journal.FILE))
                    .path("mode")
                    .asText();
            boolean recent = newer.merge(mode, 1, Integer::sum) <= LATEST_OF_A_MODE;
            if (++seen <= LATEST) {
                continue;
            }
            if (isGoing(run.getValue())) {
                old.clear();
            } else if (!recent) {
                old.put(run.getKey(), run.getValue());
            }
        }
        return old;
    }

    private static boolean isGoing(Path run) throws IOException {
        Path log = run.resolve(Journal.LOG);
        if (!Files.isWritable(log)) {
            return false;
        }
        try (FileChannel channel = FileChannel.open(log, StandardOpenOption.WRITE)) {
            return !take(channel);
        }
    }

    /** Locks a file until it is closed; false if another holds it. Some network file systems have no locks. */
    static boolean take(FileChannel file) {
        try {
            return file.tryLock() != null;
        } catch (OverlappingFileLockException heldByThisProcess) {
            return false;
        } catch (IOException unsupported) {
            return true;
        }
    }

    /** A file that the operator has put there stays, and with it the folder. */
    private static void delete(Path run) throws IOException {
        if (!Files.isDirectory(run, LinkOption.NOFOLLOW_LINKS) || !Files.exists(run.resolve(Journal.FILE))) {
            return;
        }
        for (String name : List.of("report.html", Journal.LOG, Journal.FILE)) {
            Files.deleteIfExists(run.resolve(name));
        }
        try (Stream<Path> rest = Files.list(run)) {
            if (rest.findAny().isEmpty()) {
                Files.delete(run);
            }
        }
    }
}
