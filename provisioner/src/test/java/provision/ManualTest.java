package provision;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whatever points into the manual leads somewhere. */
class ManualTest {
    private static final Path ROOT = Path.of("..");
    private static final Pattern CODE_BLOCK = Pattern.compile("(?ms)^ *```.*?^ *```$");
    private static final Pattern RELATIVE_LINK = Pattern.compile("]\\((?![a-z]+:)([^)\\s]+)\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)$");
    private static final Pattern NAMED_PAGE = Pattern.compile("(?<![\\w/])(docs/[\\w/-]+\\.md(?:#[\\w-]+)?)");

    @Test
    void everyLinkLeadsToAFileAndAHeading() throws IOException {
        List<String> broken = new ArrayList<>();
        for (Path page : files("README.md", "CHANGELOG.md", "docs")) {
            brokenLinks(page).forEach(link -> broken.add(page + ": " + link));
        }
        assertThat(broken).isEmpty();
    }

    @Test
    void theReadmeListsEveryPage() throws IOException {
        assertThat(found(RELATIVE_LINK, prose(ROOT.resolve("README.md"))).stream()
                        .map(ROOT::resolve)
                        .toList())
                .containsAll(files("docs"));
    }

    @Test
    void everyPageThatTheSourceNamesExists() throws IOException {
        List<String> named = new ArrayList<>();
        List<String> broken = new ArrayList<>();
        for (Path file :
                files("provisioner/src/main", "provisioner/src/dist", "provision", "lab", "inventories", "playbooks")) {
            // The man page escapes its hyphens.
            String text = Files.readString(file, StandardCharsets.ISO_8859_1).replace("\\-", "-");
            for (String page : found(NAMED_PAGE, text)) {
                named.add(page);
                if (!leadsSomewhere(ROOT.resolve("README.md"), page)) {
                    broken.add(file + ": " + page);
                }
            }
        }
        assertThat(named).contains("docs/getting-started.md");
        assertThat(broken).isEmpty();
    }

    @Test
    void aMissingFileOrHeadingIsNoticed(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("other.md"), "## Hosts with `--limit`, kube-up.sh\n```\n# comment\n```\n");
        Path page = Files.writeString(folder.resolve("page.md"), """
                # Top
                [a](#top) [b](other.md#hosts-with---limit-kube-upsh) [c](https://example.com/gone.md)
                [d](gone.md) [e](#gone) [f](other.md#top) [g](other.md#comment)
                """);

        assertThat(brokenLinks(page)).containsExactly("gone.md", "#gone", "other.md#top", "other.md#comment");
    }

    private static List<String> brokenLinks(Path page) throws IOException {
        List<String> broken = new ArrayList<>();
        for (String link : found(RELATIVE_LINK, prose(page))) {
            if (!leadsSomewhere(page, link)) {
                broken.add(link);
            }
        }
        return broken;
    }

    private static boolean leadsSomewhere(Path from, String link) throws IOException {
        String[] parts = link.split("#", 2);
        Path target = parts[0].isEmpty() ? from : from.resolveSibling(parts[0]);
        return Files.exists(target) && (parts.length == 1 || anchors(target).contains(parts[1]));
    }

    /** As GitHub makes them. */
    private static List<String> anchors(Path page) throws IOException {
        return found(HEADING, prose(page)).stream()
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    private static String prose(Path page) throws IOException {
        return CODE_BLOCK.matcher(Files.readString(page)).replaceAll("");
    }

    private static List<String> found(Pattern pattern, String text) {
        return pattern.matcher(text).results().map(match -> match.group(1)).toList();
    }

    /** Hidden files are an editor's, or a state folder beside an example inventory. */
    private static List<Path> files(String... places) throws IOException {
        List<Path> files = new ArrayList<>();
        for (String place : places) {
            try (Stream<Path> walk = Files.walk(ROOT.resolve(place))) {
                walk.filter(file ->
                                Files.isRegularFile(file) && !file.toString().contains("/."))
                        .forEach(files::add);
            }
        }
        return files;
    }
}
