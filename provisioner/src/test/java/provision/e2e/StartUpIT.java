package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The launcher's class archive is used, and whatever is wrong with it does not show. */
@Tag("slow")
class StartUpIT {
    private Installation installed;

    @BeforeEach
    void install(@TempDir Path folder) throws IOException {
        // Java 17 archives no class of a jar whose path has a space.
        installed = Installation.unpack(folder.resolve("tools"));
    }

    @Test
    void launchesAtOnceMakeOneArchiveAndADamagedOneIsReplaced() throws IOException {
        Stream.of(1, 2, 3).parallel().forEach(launch -> startsCleanly());
        assertThat(kept()).singleElement().asString().endsWith(".jsa");
        assertThat(sourceOfMain()).isEqualTo("shared objects file");

        Path archive = kept().get(0);
        byte[] bytes = Files.readAllBytes(archive);
        Arrays.fill(bytes, bytes.length / 4, bytes.length / 2, (byte) 1);
        Files.delete(archive);
        Files.write(archive, bytes);
        startsCleanly();

        assertThat(sourceOfMain()).isEqualTo("shared objects file");
    }

    @Test
    void anArchiveThatWasCutShortIsReplaced() throws IOException {
        startsCleanly();
        Path archive = kept().get(0);
        byte[] bytes = Files.readAllBytes(archive);
        Files.delete(archive);
        Files.write(archive, Arrays.copyOf(bytes, bytes.length / 2));

        assertThat(sourceOfMain()).isEqualTo("shared objects file");
        assertThat(kept()).hasSize(1);
    }

    @Test
    void staleLinesInTheClassListAreHarmless() throws IOException {
        Files.writeString(classList(), """
                provision/cli/Main
                provision/cli/Gone
                @lambda-proxy provision/cli/Gone run ()Ljava/lang/Runnable; ()V REF_invokeStatic provision/cli/Gone lambda$0 ()V ()V
                @lambda-proxy provision/cli/Main run ()Ljava/lang/Runnable; ()V REF_invokeStatic provision/cli/Main gone ()V ()V
                """);

        assertThat(sourceOfMain()).isEqualTo("shared objects file");
    }

    @Test
    void aFailedDumpIsNotRepeated() throws IOException {
        String good = Files.readString(classList());
        Files.writeString(classList(), "@no-such-tag\n" + good);
        startsCleanly();
        assertThat(kept()).singleElement().asString().endsWith(".tried");
        FileTime folderChanged = Files.getLastModifiedTime(kept().get(0).getParent());
        FileTime tried = Files.getLastModifiedTime(kept().get(0));

        startsCleanly();

        assertThat(Files.getLastModifiedTime(kept().get(0).getParent())).isEqualTo(folderChanged);
        assertThat(Files.getLastModifiedTime(kept().get(0))).isEqualTo(tried);
    }

    @Test
    void aCacheThatCannotBeWrittenIsDoneWithout() throws IOException {
        Files.createFile(installed.cache());

        startsCleanly();

        assertThat(sourceOfMain()).endsWith("provision.jar");
    }

    private void startsCleanly() {
        Completed run = installed.run("--version");
        assertThat(run.output()).matches("provision .*");
        assertThat(run.stderr()).doesNotContainIgnoringCase("archive");
    }

    private String sourceOfMain() throws IOException {
        List<String> words = new ArrayList<>(List.of("env", "PROVISION_JAVA_OPTS=-Xlog:class+load:file=loaded"));
        words.addAll(installed.words());
        words.add("--version");
        Completed.run(words).output();
        return Files.readAllLines(installed.folder().resolve("loaded")).stream()
                .filter(line -> line.contains(" provision.cli.Main source: "))
                .map(line -> line.replaceFirst(".* source: ", ""))
                .findFirst()
                .orElseThrow();
    }

    private Path classList() {
        return installed.prefix().resolve("lib/provision.classlist");
    }

    private List<Path> kept() throws IOException {
        try (Stream<Path> files = Files.list(installed.cache().resolve("provision/startup"))) {
            return files.toList();
        }
    }
}
