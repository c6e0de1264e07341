package provision.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Option;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.ssh.ShellWords;

/** {@code --arch}, for the commands that work on the controller alone. */
final class ArchOption {
    @Option(
            names = "--arch",
            paramLabel = "ARCH",
            split = ",",
            description = "amd64 or arm64, in place of asking the hosts. Repeatable.")
    List<String> given = new ArrayList<>();

    /** Empty if the hosts are to be asked. */
    List<String> architectures() {
        return given.stream().map(ArchOption::canonical).distinct().toList();
    }

    /** As part of the command that was typed. */
    String typed() {
        return given.stream().map(arch -> " --arch " + ShellWords.quote(arch)).collect(Collectors.joining());
    }

    private static String canonical(String arch) {
        return switch (arch) {
            case "amd64", "x86_64" -> "amd64";
            case "arm64", "aarch64" -> "arm64";
            default ->
                throw new Failure(Finding.error("usage", "--arch must be amd64 or arm64")
                        .seen("--arch " + arch)
                        .fix("name one of those, or leave --arch out to ask the hosts"));
        };
    }
}
