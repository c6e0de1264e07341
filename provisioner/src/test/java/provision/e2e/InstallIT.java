package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InstallIT {
    private static final boolean UNDER_GIT = Files.exists(Lab.ROOT.resolve(".git"));

    @TempDir
    Path folder;

    @Test
    void thePackageBringsAClusterUp() throws IOException {
        Installation installed = Installation.unpack(folder.resolve("my tools"));

        String version = installed.run("--version").output();

        if (UNDER_GIT) {
            assertThat(version).matches("provision \\S+ \\(commit " + head(Lab.ROOT) + "(-dirty)?\\)");
        } else {
            assertThat(version).matches("provision \\S+");
        }
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String jar = installed.prefix().resolve("lib/provision.jar").toString();
        assertThat(output(java, "-jar", jar, "--version")).isEqualTo(version);
        bringsAClusterUp(installed);
    }

    @Test
    void unpackingChangesNoSharedFolderAndGivesNoFileAway() {
        assertThat(output("tar", "--numeric-owner", "-tvzf", Installation.PACKAGE.toString())
                        .lines())
                .isNotEmpty()
                .allMatch(entry -> entry.contains(" 0/0 "))
                .noneMatch(entry -> entry.startsWith("d") && !entry.contains("/share/doc/provision/"));
    }

    @Test
    void bashCompletesCommandsOptionsAndValues() throws IOException {
        Installation installed = Installation.unpack(folder.resolve("my tools"));

        assertThat(bashOffers(installed, "prefl")).containsExactly("preflight");
        assertThat(bashOffers(installed, "up", "-v", "--known")).containsExactly("--known-hosts");
        assertThat(bashOffers(installed, "up", "--stage", "c")).containsExactlyInAnyOrder("certs", "control-plane");
        assertThat(bashOffers(installed, "status", "--output", "j")).containsExactly("json");
        assertThat(bashOffers(installed, "explain", "ssh-auth-me")).containsExactly("ssh-auth-method");
    }

    @Test
    @Tag("slow")
    void zshCompletesAndManShowsThePage() throws IOException {
        Path share = Installation.unpack(folder.resolve("my tools")).prefix().resolve("share");

        String terminal = output("zsh", "-fc", """
                zmodload zsh/zpty
                cd $1
                zpty shell zsh -f
                zpty -w shell 'fpath=($PWD/zsh/site-functions $fpath); autoload compinit; compinit -uD'
                zpty -w shell 'provision() { print -r "ran $*."; }; print $((6 * 7))ready'
                zpty -r shell ignored '*42ready*'
                zpty -w shell $'provision prefl\\t--outp\\tj\\t-i man/man1/pro\\t; exit'
                zpty -r shell
                true""", "zsh", share.toString());
        Completed page = Completed.run(List.of("man", "--warnings", "-M", share + "/man", "provision"));

        assertThat(terminal).contains("ran preflight --output=json -i man/man1/provision.1.");
        assertThat(page.output()).contains("provision remove-node HOST", "--accept-new-host-keys", "EXIT STATUS");
        assertThat(page.stderr()).isEmpty();
    }

    @Test
    @Tag("slow")
    void aCloneBuildsItselfAndBringsAClusterUp() throws IOException {
        assumeTrue(UNDER_GIT, "only a git checkout can be cloned");
        Installation clone = Installation.cloneCheckout(folder.resolve("my clone"));
        Path root = clone.prefix();

        Completed first = clone.run("--version");

        assertThat(first.output()).matches("provision \\S+ \\(commit " + head(root) + "\\)");
        assertThat(first.stderr()).contains("provision: building").doesNotContain("\u001b");
        bringsAClusterUp(clone);

        git(
                root,
                "-c",
                "user.name=test",
                "-c",
                "user.email=test@lab.invalid",
                "commit",
                "--allow-empty",
                "-m",
                "Empty");
        Files.writeString(root.resolve("README.md"), "edited");
        Completed later = clone.run("--version");
        assertThat(later.output()).endsWith("(commit " + head(root) + "-dirty)");
        assertThat(later.stderr()).doesNotContain("building");
    }

    private static void bringsAClusterUp(Installation installation) {
        try (Lab lab = Lab.start(1)) {
            LabInventory inventory = lab.inventory().program(installation.words());
            inventory.provision("up").succeeded();
            inventory.kubectl().awaitReadyNodes("node1");
        }
    }

    private static List<String> bashOffers(Installation installed, String... typed) {
        String script = """
                . "$0"
                COMP_WORDS=(provision "$@") COMP_CWORD=$# COMP_LINE="provision $*"
                [[ $(complete -p provision) =~ -F\\ ([^ ]+) ]] && "${BASH_REMATCH[1]}"
                printf '%s\\n' "${COMPREPLY[@]}"
                """;
        Path completion = installed.prefix().resolve("share/bash-completion/completions/provision");
        return output(Stream.concat(Stream.of("bash", "-c", script, completion.toString()), Stream.of(typed))
                        .toArray(String[]::new))
                .lines()
                .toList();
    }

    private static String head(Path checkout) {
        return git(checkout, "rev-parse", "--short", "HEAD");
    }

    private static String git(Path checkout, String... arguments) {
        return output(Stream.concat(Stream.of("git", "-C", checkout.toString()), Stream.of(arguments))
                .toArray(String[]::new));
    }

    private static String output(String... command) {
        return Completed.run(List.of(command)).output();
    }
}
