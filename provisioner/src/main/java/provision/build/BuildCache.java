package provision.build;

import static org.apache.commons.codec.digest.MessageDigestAlgorithms.SHA_256;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import provision.io.AtomicFile;

/**
 * Finished builds, at {@code builds/1/KEY/goVERSION/NAME}, each with its sha256 beside it. A binary appears by a rename,
 * and one that no longer has its sum counts as absent.
 */
record BuildCache(Path folder) {
    private static final String SUM = "sha256";

    static BuildCache in(Path cache) {
        return new BuildCache(cache.toAbsolutePath().resolve("builds/1"));
    }

    Optional<Path> find(Target target, String goVersion) {
        return Optional.of(file(target, goVersion)).filter(BuildCache::intact);
    }

    /** The latest build of the same inputs, by whichever Go. */
    Optional<Path> latest(Target target) {
        try (Stream<Path> toolchains = Files.list(folder.resolve(target.key()))) {
            return toolchains
                    .map(toolchain -> toolchain.resolve(fileName(target)))
                    .sorted(Comparator.comparingLong(file -> -file.toFile().lastModified()))
                    .filter(BuildCache::intact)
                    .findFirst();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** A new empty file, on the cache's file system. */
    Path draft() throws IOException {
        return Files.createTempFile(Files.createDirectories(folder), "draft", "");
    }

    Path keep(Target target, String goVersion, Path draft) throws IOException {
        Path file = file(target, goVersion);
        Files.createDirectories(file.resolveSibling("."));
        Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString("rwxr-xr-x"));
        AtomicFile.write(sumOf(file), new DigestUtils(SHA_256).digestAsHex(draft));
        return Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }

    private Path file(Target target, String goVersion) {
        return folder.resolve(target.key())
                .resolve("go" + goVersion.replaceAll("[^\\w.-]", "_"))
                .resolve(fileName(target));
    }

    private static String fileName(Target target) {
        return target.name().replaceFirst(".*/", "").replaceAll("^\\.|[^\\w.-]", "_");
    }

    private static Path sumOf(Path file) {
        return file.resolveSibling("." + file.getFileName() + "-" + SUM);
    }

    private static boolean intact(Path file) {
        try {
            return Files.readString(sumOf(file)).equals(new DigestUtils(SHA_256).digestAsHex(file));
        } catch (IOException e) {
            return false;
        }
    }
}
