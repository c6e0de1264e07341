package provision.build;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import provision.cluster.Recipe;

/**
 * One binary for one architecture, with all that decides its bytes but the toolchain.
 *
 * @param checkout null for a module
 * @param version what is stamped into it; empty if nothing says
 */
record Target(Recipe recipe, String arch, @Nullable Checkout checkout, String version) {
    /** These say where things come from or are kept, and do not change the result. */
    private static final Pattern NO_INPUT =
            Pattern.compile("(?i).*proxy|GO(PRIVATE|NOSUMDB|SUMDB|INSECURE|AUTH|CACHE|MODCACHE|PATH)|PATH|HOME");

    private static final Pattern RELEASE = Pattern.compile("v(\\d+)\\.(\\d+)\\..*");

    String name() {
        return recipe.name();
    }

    String label() {
        return name() + " for " + arch;
    }

    /** As path@version; empty for a checkout. */
    String module() {
        return checkout == null ? recipe.module() + "@" + recipe.version() : "";
    }

    Appetite appetite() {
        return Appetite.of(name());
    }

    /** flannel's UDP back end, which exists on amd64 alone, and runc's namespace entry are written in C. */
    boolean cgo() {
        boolean usual = name().equals("runc") || (name().equals("flanneld") && arch.equals("amd64"));
        return recipe.environment()
                .getOrDefault("CGO_ENABLED", usual ? "1" : "0")
                .equals("1");
    }

    /** The first of these that exists is built, else the last. */
    List<String> packages() {
        String named = recipe.goPackage();
        if (named != null) {
            // An import path begins with a domain, or with the module's own name.
            boolean imported = named.matches("[^/]*\\..*")
                    || (checkout != null && (named + "/").startsWith(checkout.directive("module") + "/"));
            return List.of(named.startsWith(".") ? below(named) : imported ? named : below("./" + named));
        }
        String base = name().replaceFirst(".*/", "");
        Stream<String> usual =
                switch (base) {
                    case "etcd" -> Stream.of("./server");
                    case "etcdctl", "etcdutl" -> Stream.of("./" + base);
                    default -> Stream.of("main", "ipam", "meta").map(kind -> "./plugins/" + kind + "/" + base);
                };
        return Stream.of(Stream.of("./cmd/" + base), usual, Stream.of("."))
                .flatMap(paths -> paths)
                .map(this::below)
                .toList();
    }

    /** A path from build.dir, as one from the module's root. */
    private String below(String path) {
        Path dir = recipe.dir();
        if (checkout == null || dir == null) {
            return path;
        }
        try {
            return "./"
                    + checkout.root().relativize(dir.toRealPath().resolve(path).normalize());
        } catch (IOException e) {
            return path;
        }
    }

    List<String> flags() {
        List<String> flags = new ArrayList<>(List.of("-trimpath", "-buildvcs=false", "-buildmode=exe"));
        if (!recipe.environment().getOrDefault("GOFLAGS", "").contains("-tags")) {
            if (name().startsWith("kube")) {
                flags.add("-tags=selinux,notest");
            } else if (name().equals("runc")) {
                flags.add("-tags=seccomp");
            }
        }
        StringBuilder ldflags = new StringBuilder("-ldflags=-s -w");
        stamps().forEach(stamp -> ldflags.append(" -X ").append(stamp));
        flags.add((ldflags + " " + recipe.ldflags()).strip());
        return flags;
    }

    /** The variables that upstream's own build scripts set. The linker passes over those that a program lacks. */
    private List<String> stamps() {
        Matcher release = RELEASE.matcher(version);
        if (!release.matches()) {
            return List.of();
        }
        if (name().startsWith("kube")) {
            return Stream.of("k8s.io/component-base/version.", "k8s.io/client-go/pkg/version.")
                    .flatMap(in -> Stream.of(
                            in + "gitVersion=" + version,
                            in + "gitMajor=" + release.group(1),
                            in + "gitMinor=" + release.group(2)))
                    .toList();
        }
        if (name().equals("flanneld")) {
            return List.of("github.com/flannel-io/flannel/pkg/version.Version=" + version);
        }
        if (name().equals("cni/flannel")) {
            return List.of("main.Program=flannel", "main.Version=" + version);
        }
        return name().startsWith("cni/")
                ? List.of("github.com/containernetworking/plugins/pkg/utils/buildversion.BuildVersion=" + version)
                : List.of();
    }

    /** Whatever shapes the binary is set, so that the builder's own settings cannot slip past the cache's key. */
    Map<String, String> environment() {
        Map<String, String> environment = new TreeMap<>(Map.of(
                "GOOS", "linux",
                "GOARCH", arch,
                "GOAMD64", "v1",
                "GO111MODULE", "on",
                "GOFLAGS", "-buildvcs=false",
                "GOTOOLCHAIN", "local",
                "CGO_ENABLED", cgo() ? "1" : "0"));
        environment.putAll(recipe.environment());
        return environment;
    }

    String key() {
        Map<String, String> inputs = new TreeMap<>(environment());
        inputs.keySet().removeIf(NO_INPUT.asMatchPredicate());
        return DigestUtils.sha256Hex(String.join(
                "\0",
                checkout == null ? module() : checkout.digest(),
                packages().toString(),
                flags().toString(),
                inputs.toString()));
    }
}
