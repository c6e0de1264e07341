package provision.artifacts;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.io.FileError;

/**
 * Reads tar, tar.gz, tar.xz, tar.zst and zip files, told apart by content, an entry at a time. Every fault is thrown
 * as a failure.
 *
 * @param label what findings call the archive, such as its URL
 * @param limit the most bytes that it may unpack to, whether they are chosen or not
 */
public record Unpacker(Path archive, String label, long limit) {
    /** Several times the largest upstream release. */
    public static final long USUAL_LIMIT = 4L << 30;

    enum Kind {
        FILE,
        FOLDER,
        SYMBOLIC_LINK,
        HARD_LINK,
        OTHER
    }

    /**
     * @param name relative, without "." or ".." and without a slash at its end
     * @param link a link's target as stored, which may be anywhere; otherwise empty
     */
    record Entry(String name, Kind kind, long size, String link) {}

    @FunctionalInterface
    interface Visitor {
        /** The stream lasts for this call only, and need not be read or closed. */
        void visit(Entry entry, InputStream content) throws IOException;
    }

    Unpacker(Path archive) {
        this(archive, String.valueOf(archive.getFileName()), USUAL_LIMIT);
    }

    /**
     * Damage may show only at the archive's end, so what the visitor got is sound only once this has returned.
     *
     * @throws IOException only the visitor's own
     */
    void visit(Visitor visitor) throws IOException {
        new ArchiveReader(this).read(visitor);
    }

    /**
     * Writes chosen files into a folder, as executables, and none unless the whole archive is sound. No link is ever
     * made: one that is chosen becomes a copy of its target.
     *
     * @param chosen from an entry's name to its path in the folder; empty to pass it over
     * @return the files written, by the path that {@code chosen} gave
     */
    public Map<String, Path> extract(Path folder, Function<String, Optional<String>> chosen) {
        try (Scratch scratch = Scratch.beside(folder)) {
            Map<String, Path> drafts = draft(scratch.folder(), chosen);
            Map<String, Path> written = new TreeMap<>();
            for (String place : drafts.keySet()) {
                Path target = folder.resolve(place);
                Files.createDirectories(target.toAbsolutePath().getParent());
                written.put(place, target);
            }
            for (Map.Entry<String, Path> draft : drafts.entrySet()) {
                Files.move(draft.getValue(), folder.resolve(draft.getKey()), StandardCopyOption.ATOMIC_MOVE);
            }
            return written;
        } catch (IOException | InvalidPathException e) {
            throw unwritable(folder, e);
        }
    }

    private Map<String, Path> draft(Path scratch, Function<String, Optional<String>> chosen) throws IOException {
        Map<String, Path> drafts = new TreeMap<>();
        Map<String, Entry> links = new HashMap<>();
        Map<String, String> linked = new TreeMap<>();
        visit((entry, content) -> {
            for (int end = entry.name().indexOf('/');
                    end > 0;
                    end = entry.name().indexOf('/', end + 1)) {
                follow(entry.name().substring(0, end), links);
            }
            Optional<String> place = entry.kind() == Kind.FOLDER
                    ? Optional.empty()
                    : chosen.apply(entry.name()).map(this::inside);
            if (entry.link().isEmpty()) {
                links.remove(entry.name());
            } else {
                links.put(entry.name(), entry);
            }
            if (place.isPresent() && entry.kind() == Kind.FILE) {
                linked.remove(place.get());
                drafts.put(place.get(), save(content, scratch));
            } else if (place.isPresent()) {
                drafts.remove(place.get());
                linked.put(place.get(), entry.name());
            }
        });
        if (!linked.isEmpty()) {
            linked.replaceAll((place, name) -> follow(name, links));
            copyTargets(linked, scratch, drafts);
        }
        return drafts;
    }

    /** Takes a second pass, since a link's target may have gone by before the link was seen. */
    private void copyTargets(Map<String, String> linked, Path scratch, Map<String, Path> drafts) throws IOException {
        Map<String, Path> targets = new HashMap<>();
        visit((entry, content) -> {
            if (entry.kind() == Kind.FILE && linked.containsValue(entry.name())) {
                targets.put(entry.name(), save(content, scratch));
            }
        });
        for (Map.Entry<String, String> link : linked.entrySet()) {
            Path target = targets.get(link.getValue());
            if (target == null) {
                throw damaged(link.getKey() + " is to come from " + link.getValue() + ", which is no file in it");
            }
            try (InputStream content = Files.newInputStream(target)) {
                drafts.put(link.getKey(), save(content, scratch));
            }
        }
    }

    private String follow(String start, Map<String, Entry> links) {
        Set<String> seen = new HashSet<>();
        String name = start;
        for (Entry link = links.get(name); link != null && seen.add(name); link = links.get(name)) {
            String base = link.kind() == Kind.HARD_LINK ? "" : name.substring(0, name.lastIndexOf('/') + 1);
            Optional<String> next = link.link().startsWith("/") ? Optional.empty() : plain(base + link.link());
            if (next.isEmpty()) {
                throw escapes(name + " is a link to " + link.link());
            }
            name = next.get();
        }
        return name;
    }

    private static Path save(InputStream content, Path scratch) throws IOException {
        Path draft = scratch.resolve(UUID.randomUUID().toString());
        try (OutputStream out = Files.newOutputStream(draft)) {
            content.transferTo(out);
        }
        draft.toFile().setExecutable(true, false);
        return draft;
    }

    /** The name in its plain form, if it stays in the folder that it is relative to. */
    String inside(String name) {
        boolean absolute = name.startsWith("/") || name.indexOf('\0') >= 0;
        return (absolute ? Optional.<String>empty() : plain(name))
                .orElseThrow(() -> escapes("it has an entry named " + name));
    }

    private static Optional<String> plain(String name) {
        Deque<String> parts = new ArrayDeque<>();
        for (String part : name.split("/", -1)) {
            if (part.equals("..")) {
                if (parts.pollLast() == null) {
                    return Optional.empty();
                }
            } else if (!part.isEmpty() && !part.equals(".")) {
                parts.addLast(part);
            }
        }
        return Optional.of(String.join("/", parts));
    }

    Failure unwritable(Path folder, Exception e) {
        return new Failure(Finding.error("archive-unwritable", label + " cannot be unpacked on this machine")
                .seen(folder + ": " + FileError.describe(e))
                .fix("make room there and let this user write to it, or set XDG_CACHE_HOME to another folder"));
    }

    Failure damaged(String seen) {
        return new Failure(Finding.error("archive-damaged", label + " is damaged")
                .seen(seen)
                .fix("copy or download it again; if it comes from a mirror, replace the mirror's copy"));
    }

    private Failure escapes(String seen) {
        return new Failure(Finding.error("archive-escapes", label + " has an entry that leaves its folder")
                .seen(seen)
                .fix("do not trust this file: take the publisher's own, or pack it again with relative paths"));
    }
}
