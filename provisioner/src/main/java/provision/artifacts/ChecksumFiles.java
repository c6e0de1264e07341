package provision.artifacts;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import provision.io.SavedText;

/** Reads the checksum files that releases publish and that sha256sum writes. */
final class ChecksumFiles {
    private static final Pattern NAME = Pattern.compile("(?i)(.*[._-])?(sha256(sums?)?|checksums?)(\\.txt)?");
    private static final Pattern GNU = Pattern.compile("(?<sum>\\p{XDigit}{64})(?:\\s+\\*?(?<name>.+))?");
    private static final Pattern BSD = Pattern.compile("SHA2?-?256 ?\\((?<name>.+)\\) ?= (?<sum>\\p{XDigit}{64})");
    private static final int LONGEST = 1 << 20;

    private record Entry(String name, String sum) {}

    private ChecksumFiles() {}

    /** Looks in the file's own folder, and in each one above it up to {@code top}. */
    static List<StatedSum> about(Path file, @Nullable Path top) {
        List<StatedSum> sums = new ArrayList<>();
        Path folder = file.getParent();
        while (folder != null) {
            lists(folder).forEach(list -> sums.addAll(stated(list, file)));
            folder = top != null && folder.startsWith(top) && !folder.equals(top) ? folder.getParent() : null;
        }
        return sums;
    }

    private static List<StatedSum> stated(Path list, Path file) {
        boolean own = list.toString().matches(Pattern.quote(file.toString()) + "\\.sha256(sum)?");
        List<Entry> entries;
        try {
            entries = entries(list);
        } catch (IOException e) {
            return List.of(new StatedSum(list, null));
        }
        if (own && entries.isEmpty()) {
            return List.of(new StatedSum(list, null));
        }
        // A file's own sum may name it as it was called where it came from, or not at all.
        boolean single = own && entries.size() == 1 && !entries.get(0).name().matches(".*\\.(tar\\.\\w+|tgz|zip)");
        return entries.stream()
                .filter(entry ->
                        single || list.resolveSibling(entry.name()).normalize().equals(file))
                .map(entry -> new StatedSum(list, entry.sum()))
                .toList();
    }

    private static List<Entry> entries(Path list) throws IOException {
        try (InputStream in = Files.newInputStream(list)) {
            return SavedText.lenient(in.readNBytes(LONGEST))
                    .lines()
                    .map(String::strip)
                    .filter(line -> line.chars().allMatch(letter -> letter > 0 && letter < 128))
                    .flatMap(line ->
                            Stream.of(GNU.matcher(line), BSD.matcher(line)).filter(Matcher::matches))
                    .map(match -> new Entry(
                            Objects.requireNonNullElse(match.group("name"), ""),
                            match.group("sum").toLowerCase(Locale.ROOT)))
                    .toList();
        }
    }

    private static List<Path> lists(Path folder) {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(
                            file -> NAME.matcher(file.getFileName().toString()).matches())
                    .filter(Files::isRegularFile)
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw LocalFile.unreadable(folder, e);
        }
    }
}
