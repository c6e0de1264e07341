package provision.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;

class PackageFilesTest {
    @Test
    void eachFileHasEveryCommandAndOption(@TempDir Path folder) throws IOException {
        PackageFiles.main(new String[] {"src/dist/provision.1.in", "1.2.3", folder.toString()});

        for (String file : List.of("provision.1", "provision.bash", "provision.zsh")) {
            String text = Files.readString(folder.resolve(file)).replace("\\-", "-");
            for (CommandLine command : RootCommand.whole().getSubcommands().values()) {
                assertThat(text)
                        .as(file)
                        .contains(command.getCommandName())
                        .contains(command.getCommandSpec().optionsMap().keySet());
            }
        }
        assertThat(Files.readString(folder.resolve("provision.1")))
                .contains("provision 1.2.3", "Another run holds the hosts.")
                .doesNotContainPattern("@[A-Z_]+@");
    }

    @Test
    void theHelpFromNamesAloneIsThatOfTheWholeModel() {
        assertThat(RootCommand.neededFor(List.of("--help")).getUsageMessage(Ansi.OFF))
                .isEqualTo(RootCommand.whole().getUsageMessage(Ansi.OFF));
    }
}
