package provision.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Model.CommandSpec;

/** Run by the build: writes the package's man page and completion scripts. */
final class PackageFiles {
    private PackageFiles() {}

    /** Takes the man page's template, the version, and the folder to write to. */
    public static void main(String[] arguments) throws IOException {
        CommandSpec root = RootCommand.whole().getCommandSpec();
        String template = Files.readString(Path.of(arguments[0]));
        Path folder = Files.createDirectories(Path.of(arguments[2]));
        Files.writeString(folder.resolve("provision.1"), ManPage.of(root, template, arguments[1]));
        Files.writeString(folder.resolve("provision.bash"), BashCompletion.of(root));
        Files.writeString(folder.resolve("provision.zsh"), ZshCompletion.of(root));
    }
}
