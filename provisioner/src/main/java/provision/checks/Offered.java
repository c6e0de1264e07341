package provision.checks;

import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import provision.artifacts.Binary;
import provision.artifacts.FileKind;
import provision.diagnostic.Origin;
import provision.plan.Machine;
import provision.plan.Site;

/** A binary that a host is to get, with the inventory line that chose it. */
record Offered(String name, Binary binary, @Nullable Origin origin) {
    /** Those that are missing are left to {@link ArtifactsPresent}. */
    static List<Offered> to(Site site, Machine host) {
        return site.binaries(host).stream()
                .flatMap(name ->
                        site.binary(name, host).map(binary -> new Offered(name, binary, origin(site, name))).stream())
                .toList();
    }

    private static @Nullable Origin origin(Site site, String name) {
        return site.cluster().builds().recipes().containsKey(name)
                ? site.cluster().builds().recipes().get(name).origin()
                : site.cluster().origin(site.cluster().binaryPaths().containsKey(name) ? "artifacts" : "artifacts_dir");
    }

    /** False for a file that {@link BinaryFit} refuses outright, of which nothing more needs saying. */
    boolean isProgram() {
        return binary.elf().isPresent() || binary.kind() == FileKind.SCRIPT;
    }

    static String names(List<Offered> binaries) {
        return binaries.stream().map(Offered::name).collect(Collectors.joining(", "));
    }
}
