package provision.build;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import provision.artifacts.Versions;
import provision.diagnostic.Finding;
import provision.ssh.Output;

/** Judges whether a machine can build a target. The place is "the controller" or "the build host". */
record Fitness(Target target, String place, Toolchain toolchain) {
    /** The first with -buildvcs. */
    private static final String OLDEST_GO = "1.18";

    static Finding noGo(String place, Toolchain toolchain) {
        return Finding.error("go-missing", "building needs Go, and " + place + " has none that runs")
                .seen(
                        toolchain.go().isEmpty()
                                ? "no go command in " + toolchain.path()
                                : "go version: " + toolchain.go())
                .fix(
                        "install Go there, or name its folder as build.env.PATH, or put a host that has it in the group build");
    }

    /** @param wanted the go line of go.mod; empty if it has none */
    Optional<Finding> goVersion(String wanted) {
        boolean fetches =
                !target.environment().getOrDefault("GOTOOLCHAIN", "").equals("local") && toolchain.atLeast("1.21");
        boolean ancient = !toolchain.atLeast(OLDEST_GO);
        if (!ancient && (wanted.isEmpty() || fetches || toolchain.atLeast(wanted))) {
            return Optional.empty();
        }
        String needed = wanted.isEmpty() || Versions.compare(wanted, OLDEST_GO) < 0 ? OLDEST_GO : wanted;
        return Optional.of(Finding.error("go-version", "Go on " + place + " is too old to build " + target.name())
                .seen("it is " + toolchain.version().orElse("") + "; "
                        + (needed.equals(wanted) ? "go.mod asks for " : "provision needs ") + needed)
                .fix("install Go " + needed + " or newer there"
                        + (toolchain.atLeast("1.21")
                                ? ", or let Go download it: build.env: {GOTOOLCHAIN: auto}"
                                : "")));
    }

    Optional<Finding> compiler() {
        if (!target.cgo()
                || target.recipe().environment().containsKey("CC")
                || toolchain.compilerFor(target.arch()).isPresent()) {
            return Optional.empty();
        }
        String wanted = toolchain.isNative(target.arch()) ? "gcc" : Toolchain.machine(target.arch()) + "-linux-gnu-gcc";
        return Optional.of(Finding.error(
                        "go-c-compiler", target.label() + " needs cgo, and " + place + " has no C compiler for it")
                .seen(wanted + " is not in " + toolchain.path() + ", on " + toolchain.platform())
                .fix("install " + wanted
                        + " and the C library's headers, or name a compiler as build.env.CC, or put a linux/"
                        + target.arch() + " host in the group build"));
    }

    /** Go's caches may already hold most of it, so only a tenth is certainly needed on the controller. */
    Optional<Finding> disk(String folder, boolean cold) {
        long needed = (long) target.appetite().disk() << 20;
        long free = toolchain.freeDisk();
        if (free >= needed) {
            return Optional.empty();
        }
        if (free < 0) {
            return Optional.of(Finding.unknown("build-disk", "the free disk on " + place + " could not be read")
                    .seen("df gave no figure for " + folder)
                    .fix("see that it has " + Memory.size(needed) + " free"));
        }
        String message = place + " has too little disk to build " + target.name();
        Finding finding = cold || free < needed / 10
                ? Finding.error("build-disk", message)
                : Finding.warning("build-disk", message + ", unless Go has most of it cached");
        return Optional.of(finding.seen(Memory.size(free) + " free in " + folder + "; an estimated "
                        + Memory.size(needed) + " needed for modules, compiled packages and the binary")
                .fix("free some space there, or put a host with more in the group build"));
    }

    int parallelism(Memory memory) {
        return memory.least()
                .map(room -> target.appetite().parallelism(room.bytes(), toolchain.processors()))
                .orElse(1);
    }

    Optional<Finding> memory(Memory memory) {
        Optional<Memory.Room> least = memory.least();
        long needed = target.appetite().memory(1);
        if (least.isEmpty()) {
            return Optional.of(Finding.unknown("go-link-memory", "the free memory of " + place + " could not be read")
                    .seen("neither /proc/meminfo nor vm_stat gave it\n" + need())
                    .fix("nothing: " + target.name() + " is built one package at a time"));
        }
        Memory.Room room = least.get();
        String seen = available(room) + "\n" + need();
        if (room.bytes() >= needed) {
            int parallel = parallelism(memory);
            return parallel >= toolchain.processors()
                    ? Optional.empty()
                    : Optional.of(Finding.info(
                                    "go-link-memory",
                                    target.name() + " is built with -p " + parallel + ", to fit in memory")
                            .seen(seen)
                            .fix("nothing; with "
                                    + Memory.size(target.appetite().memory(toolchain.processors()))
                                    + " it would use all " + toolchain.processors() + " processors"));
        }
        if (memory.fitsWithSwap(needed)) {
            return Optional.of(
                    Finding.warning("go-link-memory", "building " + target.name() + " will swap, and be slow")
                            .seen(seen + "\nswap:      " + Memory.size(memory.swap()) + " free")
                            .fix(remedy(room)));
        }
        return Optional.of(Finding.error("go-link-memory", place + " has too little memory to build " + target.name())
                .seen(seen)
                .fix(remedy(room) + "; to try all the same, pass --skip-check go-link-memory"));
    }

    /** Why a build failed, from Go's words and from what the kernel counted meanwhile. */
    Finding failure(Output output, Memory before, Memory after) {
        String words = words(output);
        List<String> kills = after.killsSince(before);
        boolean killed =
                output.status() == 137 || mentions(words, "signal: killed|terminated with signal 9|Killed signal");
        boolean starved = mentions(words, "(runtime|fatal error): out of memory|cannot allocate memory");
        if (starved || (killed && !kills.isEmpty())) {
            List<String> seen = new ArrayList<>(List.of(words));
            seen.addAll(kills);
            before.least().ifPresent(room -> seen.add(available(room)));
            seen.add(need());
            return Finding.error("go-link-memory", "building " + target.name() + " ran out of memory")
                    .seen(String.join("\n", seen))
                    .fix(before.least().map(Fitness::remedy).orElse("give " + place + " more memory"));
        }
        if (killed) {
            return Finding.error("build-failed", "the build of " + target.name() + " was killed")
                    .seen(words + "\nneither the kernel nor a cgroup recorded a kill for lack of memory")
                    .fix("look for what else kills processes on " + place + ", such as systemd-oomd or earlyoom");
        }
        if (mentions(words, "no space left on device|disk quota exceeded")) {
            return Finding.error("build-disk", "the disk filled up while building " + target.name())
                    .seen(words)
                    .fix("free some space on " + place + ", or put a host with more in the group build");
        }
        if (mentions(words, "requires go >=|toolchain not available|module requires Go 1")) {
            return Finding.error("go-version", "Go on " + place + " is too old to build " + target.name())
                    .seen(words)
                    .fix("install the version that Go names");
        }
        if (mentions(words, "/@v/|module lookup disabled|unknown revision|unrecognized import path")) {
            return refused(output);
        }
        return Finding.error("build-failed", target.label() + " does not compile")
                .seen(words)
                .fix(
                        mentions(
                                        words,
                                        "no Go files|no main packages|directory not found|is not in std|requires exactly one main")
                                ? "set build.package to the program's main package, such as ./cmd/"
                                        + target.name().replaceFirst(".*/", "")
                                : "fix what Go names, in the source or in the build entry");
    }

    Finding refused(Output output) {
        return Finding.error(
                        "go-module-download",
                        "Go on " + place + " cannot get a module that " + target.name() + " needs")
                .seen(words(output))
                .fix(
                        "check the module and its version; if " + place
                                + " needs a proxy, set GOPROXY or HTTPS_PROXY under build.env; or build a checkout with a vendor folder");
    }

    /** The first errors say the most, and the last line says how it ended. */
    private static String words(Output output) {
        List<String> lines = output.complaint()
                .replaceAll("://[^/@\\s]+@", "://***@")
                .lines()
                .filter(line -> !line.matches("go: (downloading|finding|found) .*"))
                .toList();
        if (lines.size() <= 30) {
            return lines.isEmpty() ? "exit status " + output.status() : String.join("\n", lines);
        }
        return String.join("\n", lines.subList(0, 20)) + "\n...\n"
                + String.join("\n", lines.subList(lines.size() - 5, lines.size()));
    }

    private static boolean mentions(String words, String pattern) {
        return Pattern.compile(pattern, Pattern.CASE_INSENSITIVE).matcher(words).find();
    }

    private static String available(Memory.Room room) {
        return "available: " + Memory.size(room.bytes()) + ", " + room.account();
    }

    private String need() {
        return "needed:    " + Memory.size(target.appetite().memory(1)) + " with one package at a time: "
                + target.appetite().account();
    }

    private static String remedy(Memory.Room room) {
        return (room.cgroup()
                        ? "raise that limit (docker update --memory, or systemd's MemoryMax)"
                        : "add memory or swap, or stop other work")
                + ", or put a larger host in the group build, or use the released binary";
    }
}
