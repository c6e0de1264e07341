package provision.support;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import provision.cluster.Cluster;
import provision.cluster.Role;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Redaction;
import provision.diagnostic.Secret;
import provision.io.AtomicFile;

/** A support bundle in the making. Every text is scrubbed as it is written, by then with all secrets known. */
public final class Archive {
    private static final int FORMAT = 1;
    private static final String FOLDER = "support-bundle/";

    private final Path file;
    private final Scrubber scrubber;
    private final Map<String, String> texts = new ConcurrentSkipListMap<>();
    private final Map<String, String> missing = new ConcurrentSkipListMap<>();

    /** Fails at once if the file cannot be written, before any host is asked. */
    public Archive(Path file, Cluster cluster, Redaction known) {
        this.file = file.toAbsolutePath();
        this.scrubber = new Scrubber(known);
        requireNewFile();
        cluster.nodes().forEach(node -> scrubber.learn(node.ssh()));
        add(
                "hosts.txt",
                cluster.nodes().stream()
                        .map(node -> node.name() + " " + node.ssh().address() + " "
                                + node.roles().stream()
                                        .sorted()
                                        .map(Role::group)
                                        .toList())
                        .collect(Collectors.joining("\n")));
    }

    private void requireNewFile() {
        if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            throw unwritable("it exists already");
        }
        Path folder = Objects.requireNonNullElse(file.getParent(), file);
        if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
            throw unwritable("its folder is missing, or is not yours to write in");
        }
    }

    public void add(String path, String text) {
        if (path.contains("/services/") || path.contains("/files/etc/")) {
            scrubber.learnFrom(text);
        }
        texts.put(path, text);
    }

    /** Notes why a piece is not there. */
    public void missing(String path, String reason) {
        missing.put(path, reason);
    }

    /** Masks the secrets of a configuration that is not itself in the bundle. */
    void conceal(Secret configuration) {
        scrubber.learnFrom(configuration.reveal());
    }

    /** The journals and logs of runs, given their folders. */
    public void addRuns(List<Path> runs) {
        for (Path run : runs) {
            for (String name : List.of("journal.jsonl", "run.log")) {
                String path = "runs/" + run.getFileName() + "/" + name;
                try {
                    add(path, new String(Files.readAllBytes(run.resolve(name)), StandardCharsets.UTF_8));
                } catch (IOException e) {
                    missing(path, e.toString());
                }
            }
        }
    }

    /** The file appears whole or not at all, with mode 0600. */
    public void write(Instant now) {
        add(
                "README.txt",
                "format " + FORMAT + "\ncollected " + now + "\n"
                        + missing.entrySet().stream()
                                .map(gap -> "\nnot collected: " + gap.getKey() + "\n  " + gap.getValue())
                                .collect(Collectors.joining()));
        try {
            AtomicFile.write(file, out -> {
                pack(out, now);
                requireNewFile();
            });
        } catch (IOException e) {
            throw unwritable(e.toString());
        }
    }

    private void pack(OutputStream out, Instant now) throws IOException {
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(new GZIPOutputStream(out), "UTF-8")) {
            tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
            for (Map.Entry<String, String> text : texts.entrySet()) {
                byte[] bytes = (scrubbed(text.getKey(), text.getValue()).stripTrailing() + "\n")
                        .getBytes(StandardCharsets.UTF_8);
                TarArchiveEntry entry = new TarArchiveEntry(FOLDER + text.getKey());
                entry.setSize(bytes.length);
                entry.setMode(0100600);
                entry.setModTime(now.getEpochSecond() * 1000);
                tar.putArchiveEntry(entry);
                tar.write(bytes);
                tar.closeArchiveEntry();
            }
        }
    }

    private String scrubbed(String path, String text) {
        if (path.endsWith(".jsonl")) {
            return RunRecords.events(text, scrubber::scrub);
        }
        return scrubber.scrub(path.startsWith("runs/") ? RunRecords.withoutDiffs(text) : text);
    }

    private Failure unwritable(String reason) {
        return new Failure(Finding.error("support-bundle-file", "the support bundle cannot be written")
                .seen(file + ": " + reason)
                .fix("name a new file in a folder that has room"));
    }
}
