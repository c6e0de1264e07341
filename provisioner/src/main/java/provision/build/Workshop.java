package provision.build;

import static org.apache.commons.codec.digest.MessageDigestAlgorithms.SHA_256;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.GZIPInputStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.host.Script;
import provision.ssh.Output;
import provision.ssh.Shell;
import provision.ssh.ShellWords;

/** The machine that builds. A build host keeps everything, Go's caches too, in one scratch folder that ends with the run. */
final class Workshop implements AutoCloseable {
    private static final Duration BRIEF = Duration.ofMinutes(2);
    private static final Duration BUILD = Duration.ofHours(3);
    private static final String USUAL_PLACES = "/usr/local/go/bin:/usr/lib/go/bin:/snap/bin:/opt/homebrew/bin";

    private final Shell shell;
    private final @Nullable String host;
    private final BuildCache cache;
    private final Map<String, String> uploaded = new HashMap<>();
    private @Nullable String scratch;

    /** The host is null for the controller. */
    Workshop(Shell shell, @Nullable String host, BuildCache cache) {
        this.shell = shell;
        this.host = host;
        this.cache = cache;
    }

    @Nullable
    String host() {
        return host;
    }

    String title() {
        return host == null ? "your machine" : "the build host";
    }

    /** Not /tmp, which is often held in memory. */
    String scratchParent() {
        return host == null ? cache.folder().toString() : "/var/tmp";
    }

    Toolchain toolchain(Target target) {
        return Toolchain.parse(must(
                "look at " + title(),
                shell.run(script(target.environment(), Script.of("go-survey", scratchParent())), BRIEF)));
    }

    Memory memory() {
        return Memory.parse(shell.run(Script.of("go-memory", "").text(), BRIEF).stdout());
    }

    /** Prints the Go version that the target's module asks for. */
    Output askProxy(Target target) {
        return shell.run(script(target.environment(), Script.of("go-module", target.module())), BRIEF);
    }

    Output compile(Target target, Toolchain toolchain, int parallel) throws IOException {
        String folder = scratch();
        Map<String, String> environment = new TreeMap<>(Map.of("GOMAXPROCS", String.valueOf(parallel)));
        if (host != null) {
            environment.put("GOCACHE", folder + "/cache");
            environment.put("GOMODCACHE", folder + "/modules");
            environment.put("GOPATH", folder + "/path");
        }
        toolchain.compilerFor(target.arch()).ifPresent(compiler -> environment.put("CC", compiler));
        environment.putAll(target.environment());
        Checkout checkout = target.checkout();
        List<String> arguments = new ArrayList<>(List.of(
                folder,
                checkout == null ? "" : place(checkout),
                target.module(),
                String.join(" ", target.packages()),
                "-p=" + parallel));
        arguments.addAll(target.flags());
        String build = script(environment, Script.of("go-build", arguments));
        if (host == null) {
            return shell.run(build, BUILD);
        }
        // Closing an SSH session does not end its command, so close() needs to know its process group.
        String mark = ShellWords.quote(folder + "/building");
        return shell.run(
                "echo $$ >" + mark + "\n(\n" + build + "\n)\nended=$?\nrm -f " + mark + "\nexit $ended", BUILD);
    }

    /** Brings the binary that was compiled last into a file on the controller. */
    void collect(Path file) throws IOException {
        if (host == null) {
            Files.move(Path.of(scratch(), "out"), file, StandardCopyOption.REPLACE_EXISTING);
            return;
        }
        String sum = piece("").replaceFirst("(?s)\\s.*", "");
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        int number = 0;
        for (String text = piece("0"); !text.isBlank(); text = piece(String.valueOf(++number))) {
            packed.writeBytes(Base64.getMimeDecoder().decode(text));
        }
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(packed.toByteArray()))) {
            Files.copy(in, file, StandardCopyOption.REPLACE_EXISTING);
        }
        String arrived = new DigestUtils(SHA_256).digestAsHex(file);
        if (!arrived.equals(sum)) {
            throw new IOException("the binary has sha256 " + sum + " on the build host, and arrived with " + arrived);
        }
    }

    private String piece(String number) {
        return must(
                "bring the binary back",
                shell.run(Script.of("go-collect", scratch(), number).text(), BRIEF));
    }

    private String place(Checkout checkout) throws IOException {
        if (host == null) {
            return checkout.root().toString();
        }
        String known = uploaded.get(checkout.digest());
        if (known != null) {
            return known;
        }
        String folder = "source" + uploaded.size();
        Path archive = cache.draft();
        try {
            checkout.pack(archive);
            must(
                    "send the source",
                    shell.run(
                            Script.of("go-unpack", scratch(), folder).text(),
                            () -> Files.newInputStream(archive),
                            BRIEF));
        } finally {
            Files.deleteIfExists(archive);
        }
        String root = scratch() + "/" + folder + "/" + checkout.base().relativize(checkout.root());
        uploaded.put(checkout.digest(), root);
        return root;
    }

    private String scratch() {
        if (scratch == null) {
            Script make = Script.of("go-scratch", scratchParent(), host == null ? "" : "expire");
            scratch =
                    must("make a scratch folder", shell.run(make.text(), BRIEF)).strip();
        }
        return scratch;
    }

    private String script(Map<String, String> environment, Script script) {
        // Every go command writes telemetry into the folder of settings, so on a build host it gets none.
        StringBuilder text =
                new StringBuilder(host == null ? "" : "export GOENV=~/.config/go/env XDG_CONFIG_HOME=/dev/null\n");
        environment.forEach((name, value) -> text.append(
                "export " + name + "=" + ShellWords.quote(value) + (name.equals("PATH") ? ":\"$PATH\"\n" : "\n")));
        return text + "export PATH=\"$PATH:" + USUAL_PLACES + "\"\n" + script.text();
    }

    private String must(String action, Output output) {
        if (!output.ok()) {
            throw new Failure(Finding.error("build-transfer", "could not " + action)
                    .on(host)
                    .seen(output.complaint())
                    .fix("fix what the message names; " + title() + " needs tar, gzip, and room in "
                            + scratchParent()));
        }
        return output.stdout();
    }

    /** Also after Ctrl-C. */
    @Override
    public void close() {
        String folder = scratch;
        if (folder == null) {
            return;
        }
        scratch = null;
        uploaded.clear();
        boolean interrupted = Thread.interrupted();
        try {
            shell.run(Script.of("go-clean", folder).text(), BRIEF);
        } catch (Failure ignored) {
            // The host is gone, and its scratch folder removes itself.
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
