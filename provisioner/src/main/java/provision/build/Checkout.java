package provision.build;

import static org.apache.commons.codec.digest.MessageDigestAlgorithms.SHA_256;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;

/**
 * Go source on the controller: a module, with the folders outside it that its go.mod or go.work name.
 *
 * @param root the folder with go.mod
 * @param base the folder that holds all the files
 * @param files each with the time of its last change
 * @param digest of the files' names and content
 */
record Checkout(Path root, Path base, SortedMap<Path, Long> files, String digest, String goMod) {
    private static final Set<String> NO_SOURCE = Set.of(".git", ".hg", ".svn", ".provision", "_output");
    private static final Pattern LOCAL_MODULE = Pattern.compile(
            "(?m)^(?:[^/\\n][^\\n]*=>|use)?[ \\t]*\"?(\\.\\.?(?:/[^\\s\"]*)?|/[^/][^\\s\"]*)\"?\\s*(?://.*)?$");

    static Checkout read(Path dir, Origin origin) {
        try {
            Path root = moduleAround(dir, origin);
            SortedMap<Path, Long> files = new TreeMap<>();
            Path base = root;
            for (Path folder : folders(root)) {
                list(folder, files);
                while (!folder.startsWith(base)) {
                    base = Objects.requireNonNull(base.getParent());
                }
            }
            StringBuilder listing = new StringBuilder();
            for (Path file : files.keySet()) {
                listing.append(root.relativize(file))
                        .append('\0')
                        .append(
                                Files.isRegularFile(file)
                                        ? new DigestUtils(SHA_256).digestAsHex(file)
                                        : Files.readSymbolicLink(file).toString())
                        .append('\0');
            }
            return new Checkout(
                    root, base, files, DigestUtils.sha256Hex(listing.toString()), text(root.resolve("go.mod")));
        } catch (IOException e) {
            throw new Failure(Finding.error("build-source", "the source to build cannot be read")
                    .seen(e.toString())
                    .from(origin)
                    .fix("let the user who runs provision read all of " + dir));
        }
    }

    private static Path moduleAround(Path dir, Origin origin) throws IOException {
        boolean exists = Files.isDirectory(dir);
        for (Path folder = exists ? dir.toRealPath() : null; folder != null; folder = folder.getParent()) {
            if (Files.isRegularFile(folder.resolve("go.mod"))) {
                return folder;
            }
        }
        throw new Failure(Finding.error("build-source", "build.dir is no checkout of a Go module")
                .seen(exists ? "there is no go.mod in or above " + dir : "there is no folder " + dir)
                .from(origin)
                .fix("name the folder that holds go.mod; a relative path starts at the file that names it"));
    }

    private static List<Path> folders(Path root) throws IOException {
        List<Path> folders = new ArrayList<>(List.of(root));
        LOCAL_MODULE
                .matcher(text(root.resolve("go.mod")) + "\n" + text(root.resolve("go.work")))
                .results()
                .map(match -> root.resolve(match.group(1)).normalize())
                .filter(folder -> !folder.startsWith(root) && Files.isRegularFile(folder.resolve("go.mod")))
                .distinct()
                .forEach(folders::add);
        return folders;
    }

    private static String text(Path file) throws IOException {
        return Files.exists(file) ? new String(Files.readAllBytes(file), StandardCharsets.UTF_8) : "";
    }

    private static void list(Path top, Map<Path, Long> files) throws IOException {
        Path real = top.toRealPath();
        Files.walkFileTree(real, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
                return !folder.equals(real) && ignored(folder)
                        ? FileVisitResult.SKIP_SUBTREE
                        : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (!attributes.isOther() && !ignored(file)) {
                    files.put(top.resolve(real.relativize(file)), file.toFile().lastModified());
                }
                return FileVisitResult.CONTINUE;
            }
        });
    }

    private static boolean ignored(Path path) {
        return NO_SOURCE.contains(String.valueOf(path.getFileName()));
    }

    /** The argument of a directive of go.mod, such as "go" or "module"; empty if there is none. */
    String directive(String name) {
        Matcher line =
                Pattern.compile("(?m)^\\s*" + name + "\\s+\"?([^\\s\"]+)").matcher(goMod);
        return line.find() ? line.group(1) : "";
    }

    /** A Go file that has changed since the digest was taken. */
    Optional<Path> edited() {
        return files.keySet().stream()
                .filter(file -> file.toString().endsWith(".go"))
                .filter(file -> !Objects.equals(files.get(file), file.toFile().lastModified()))
                .findFirst();
    }

    /** Writes a tar.gz of the files, named from the base. A link to a file travels as that file. */
    void pack(Path archive) throws IOException {
        try (OutputStream file = Files.newOutputStream(archive);
                TarArchiveOutputStream tar = new TarArchiveOutputStream(new GZIPOutputStream(file, 1 << 16), "UTF-8")) {
            tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_GNU);
            for (Path path : files.keySet()) {
                boolean regular = Files.isRegularFile(path);
                TarArchiveEntry entry = new TarArchiveEntry(
                        base.relativize(path).toString(), regular ? TarConstants.LF_NORMAL : TarConstants.LF_SYMLINK);
                if (regular) {
                    entry.setSize(Files.size(path));
                } else {
                    entry.setLinkName(Files.readSymbolicLink(path).toString());
                }
                tar.putArchiveEntry(entry);
                if (regular) {
                    Files.copy(path, tar);
                }
                tar.closeArchiveEntry();
            }
        }
    }
}
