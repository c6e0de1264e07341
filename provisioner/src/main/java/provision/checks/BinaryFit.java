package provision.checks;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.artifacts.Elf;
import provision.artifacts.FileKind;
import provision.artifacts.Versions;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
import provision.host.Fields;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/** Judges from its ELF headers whether a binary can start on the host, before it is sent there. */
final class BinaryFit implements Check {
    @Override
    public List<Probe<?>> probes(Site site, Machine host) {
        try {
            return List.of(probe(site, host));
        } catch (Failure unreadable) {
            // judge() reports it. Thrown from here, it would keep every other check from the host.
            return List.of();
        }
    }

    @Override
    public List<Finding> judge(Site site, Machine host, Observations seen) {
        List<Finding> findings = new ArrayList<>();
        Map<String, List<Offered>> strangers = new TreeMap<>();
        Map<Offered, Elf> linked = new LinkedHashMap<>();
        for (Offered offered : Offered.to(site, host)) {
            Elf elf = offered.binary().elf().orElse(null);
            if (elf == null) {
                findings.add(format(offered));
            } else if (!elf.arch().equals(host.facts().arch())) {
                strangers.computeIfAbsent(elf.arch(), arch -> new ArrayList<>()).add(offered);
            } else if (elf.interpreter() != null) {
                linked.put(offered, elf);
            }
        }
        strangers.forEach((arch, binaries) -> findings.add(architecture(host, arch, binaries)));
        findings.addAll(images(site, host));
        Observation<Fields> answer = seen.get(probe(site, host));
        if (!answer.isPresent() && !linked.isEmpty()) {
            findings.add(Finding.unknown("binary-library", "the host's libraries could not be listed")
                    .seen(answer.reason())
                    .fix("nothing yet: the binaries stage runs each binary there before any service uses it"));
        }
        answer.ignoringUnknown().ifPresent(has -> {
            findings.addAll(glibc(host, linked, has.one("glibc")));
            findings.addAll(libraries(host, linked, has));
        });
        return findings;
    }

    private static Probe<Fields> probe(Site site, Machine host) {
        List<String> needs = Offered.to(site, host).stream()
                .flatMap(offered -> offered.binary().elf().stream())
                .flatMap(elf -> Stream.concat(files(elf), symbols(elf)))
                .distinct()
                .toList();
        return Probe.fields(Script.of("libraries", needs));
    }

    private static Stream<String> files(Elf elf) {
        return Stream.concat(Stream.ofNullable(elf.interpreter()), elf.libraries().stream());
    }

    /** ELF does not say which library has a symbol, so only those named after theirs are looked for. */
    private static Stream<String> symbols(Elf elf) {
        return elf.libraries().stream()
                .flatMap(library -> elf.symbols().stream()
                        .filter(symbol -> library.startsWith("lib" + symbol.split("_", -1)[0] + ".so"))
                        // glibc moves functions among its own libraries, and is judged by its version.
                        .filter(symbol -> !library.matches("lib(pthread|dl|rt|resolv|c|m)\\..*"))
                        .map(symbol -> library + ":" + symbol));
    }

    private static Finding format(Offered offered) {
        FileKind kind = offered.binary().kind();
        Finding finding = kind == FileKind.SCRIPT
                ? Finding.unknown(
                                "binary-format", "what " + offered.name() + " needs of the host cannot be read from it")
                        .fix("nothing, if that is meant: the binaries stage runs it on the host")
                : Finding.error("binary-format", offered.name() + " is not a Linux program")
                        .fix(
                                kind == FileKind.ARCHIVE
                                        ? "unpack it, and put the program itself there"
                                        : "download or copy its Linux build again; curl needs -fL to follow redirects and to fail on errors");
        return finding.seen(
                        offered.binary().path() + " (" + offered.binary().size() + " bytes) is " + kind.description())
                .from(offered.origin());
    }

    private static Finding architecture(Machine host, String arch, List<Offered> binaries) {
        String wanted = host.facts().arch();
        return Finding.error("binary-arch", "binaries built for " + arch + " cannot run on an " + wanted + " host")
                .seen("built for " + arch + ": "
                        + binaries.stream()
                                .map(offered -> offered.binary().path().toString())
                                .collect(Collectors.joining(", ")))
                .from(binaries.get(0).origin())
                .fix("use their linux-" + wanted + " builds; for hosts of mixed architectures, put those in linux-"
                        + wanted + "/ of artifacts_dir");
    }

    private static List<Finding> images(Site site, Machine host) {
        String wanted = host.facts().arch();
        return Stream.concat(
                        site.images(host).stream().flatMap(role -> site.artifacts().image(role, wanted).stream()),
                        site.artifacts().preloads(host.node().preloadImages()).stream())
                .flatMap(image -> image.arch().filter(arch -> !arch.equals(wanted)).stream()
                        .map(arch -> Finding.error(
                                        "image-arch",
                                        "an image built for " + arch + " cannot run on an " + wanted + " host")
                                .seen(image.path() + " holds "
                                        + image.references().get(0) + " for " + arch)
                                .fix("pull it with --platform linux/" + wanted + ", and save it again")))
                .toList();
    }

    private static List<Finding> glibc(Machine host, Map<Offered, Elf> linked, String held) {
        List<Finding> findings = new ArrayList<>();
        linked.forEach((offered, elf) -> {
            String needed = elf.glibc();
            if (needed != null && held.isEmpty()) {
                findings.add(Finding.unknown("binary-glibc", "the host's glibc version could not be found out")
                        .seen("neither getconf nor ldd names one on "
                                + host.facts().release())
                        .fix("nothing yet: the binaries stage runs each binary there before any service uses it"));
            } else if (needed != null && Versions.compare(needed, held) > 0) {
                findings.add(Finding.error("binary-glibc", offered.name() + " needs a newer glibc than the host has")
                        .seen(offered.binary().path() + " needs glibc " + needed + "; "
                                + host.facts().release() + " has " + held)
                        .from(offered.origin())
                        .fix("use a static build of " + offered.name() + ", or one made for glibc " + held
                                + " or older"));
            }
        });
        return findings.stream().distinct().toList();
    }

    private static List<Finding> libraries(Machine host, Map<Offered, Elf> linked, Fields has) {
        Map<String, List<Offered>> absent = new TreeMap<>();
        List<Finding> findings = new ArrayList<>();
        linked.forEach((offered, elf) -> {
            files(elf)
                    .filter(has.all("missing")::contains)
                    .forEach(file -> absent.computeIfAbsent(file, key -> new ArrayList<>())
                            .add(offered));
            List<String> lacking =
                    symbols(elf).filter(has.all("missing")::contains).toList();
            if (!lacking.isEmpty()) {
                String library = lacking.get(0).split(":", -1)[0];
                findings.add(Finding.error(
                                "binary-library", offered.name() + " needs a newer " + library + " than the host has")
                        .seen(offered.binary().path() + " needs these, which "
                                + host.facts().release() + " lacks: "
                                + String.join(", ", lacking).replace(library + ":", ""))
                        .from(offered.origin())
                        .fix("use a static build of " + offered.name()
                                + " or one made for this distribution, or update the library"));
            }
        });
        absent.forEach((file, binaries) -> findings.add(
                Finding.error("binary-library", "the host lacks " + file + ", which binaries are linked against")
                        .seen("needed by " + Offered.names(binaries) + "; not found on "
                                + host.facts().release())
                        .from(binaries.get(0).origin())
                        .fix("use static builds, or install its package, which `"
                                + (host.facts().families().contains("debian") ? "apt-file search " : "dnf provides ")
                                + file + "` names")));
        return findings;
    }
}
