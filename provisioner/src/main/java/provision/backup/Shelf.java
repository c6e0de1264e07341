package provision.backup;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;

/** A folder with a cluster's latest backups. Only files that are named as it names them are ever deleted. */
record Shelf(Path folder, int kept) {
    static final String PREFIX = "provision-";

    /** Throws a failure unless it is a folder. One that is missing may be a disk that is not mounted. */
    void require() {
        if (!Files.isDirectory(folder)) {
            throw new Failure(Finding.error("backup-file", "--keep needs a folder")
                    .seen(folder + (Files.exists(folder) ? " is not one" : " does not exist"))
                    .fix("create or mount that folder"));
        }
        Destination.of(folder.resolve(PREFIX)).requireFolder();
    }

    Path next(String clusterId, Instant now, boolean encrypted) {
        return folder.resolve(stem(clusterId) + Destination.stamp(now) + ".backup" + (encrypted ? ".age" : ""));
    }

    private static String stem(String clusterId) {
        return PREFIX + clusterId.substring(0, Math.min(8, clusterId.length())) + "-";
    }

    /** The oldest that must go to make way for this one. One that is empty, or dated later, is no reason for another to go. */
    List<Path> surplus(String clusterId, Path newest) throws IOException {
        Pattern ours = Pattern.compile(Pattern.quote(stem(clusterId)) + "\\d{8}T\\d{6}Z\\.backup(\\.age)?");
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.compareTo(newest) < 0
                            && Files.isRegularFile(file)
                            && file.toFile().length() > 0
                            && ours.matcher(String.valueOf(file.getFileName())).matches())
                    .sorted(Comparator.reverseOrder())
                    .skip(kept - 1L)
                    .toList();
        }
    }
}
