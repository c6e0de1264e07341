package provision.e2e;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A launcher outside the checkout. It is run through a symbolic link, with a working folder and cache of its own. */
record Installation(Path prefix) {
    static final Path PACKAGE =
            Lab.ROOT.resolve("provisioner/target/provision-" + System.getProperty("provision.version") + ".tar.gz");

    static Installation unpack(Path prefix) throws IOException {
        Files.createDirectories(prefix);
        Completed.run(List.of("tar", "-xzf", PACKAGE.toString(), "--strip-components=1", "-C", prefix.toString()))
                .output();
        return new Installation(prefix).link("bin/provision");
    }

    static Installation cloneCheckout(Path prefix) throws IOException {
        String url = Lab.ROOT.toUri().toString();
        Completed.run(List.of("git", "clone", "--quiet", url, prefix.toString()))
                .output();
        return new Installation(prefix).link("provision");
    }

    private Installation link(String launcher) throws IOException {
        Files.createSymbolicLink(folder().resolve("link"), folder().relativize(prefix.resolve(launcher)));
        return this;
    }

    Path folder() {
        return prefix.getParent();
    }

    Path cache() {
        return folder().resolve("my cache");
    }

    List<String> words() {
        return List.of("env", "--chdir=" + folder(), "XDG_CACHE_HOME=" + cache(), "./link");
    }

    Completed run(String... arguments) {
        return Completed.run(
                Stream.concat(words().stream(), Stream.of(arguments)).toList());
    }
}
