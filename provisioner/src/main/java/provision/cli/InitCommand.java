package provision.cli;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine.Command;

@Command(
        name = "init",
        description = "Print a starter inventory.",
        footer = {"  provision init > hosts.yaml"})
final class InitCommand extends LookupCommand {
    @Override
    public String typed() {
        return "provision init";
    }

    @Override
    public int run(Workspace workspace, Session session) {
        try (InputStream starter = Objects.requireNonNull(getClass().getResourceAsStream("/provision/starter.yaml"))) {
            session.reference().inventory(new String(starter.readAllBytes(), StandardCharsets.UTF_8), List.of());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return session.end(0, null);
    }
}
