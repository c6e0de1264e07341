package provision.artifacts;

import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import provision.kube.Version;

/** What upstream says of one release's minor versions: an entry of branches.yaml, which describes the fields. */
public record Branches(boolean stepwise, NavigableMap<Version, Branch> byMinor) {
    static final Branches NONE = new Branches(false, new TreeMap<>());

    private static final Branch UNLISTED = new Branch(null, null, "", null, List.of());

    /** One minor version. */
    public record Branch(
            @Nullable LocalDate ends,
            @Nullable Version safe,
            String flaw,
            @Nullable Version leaves,
            List<Version> to) {}

    static Branches read(Map<?, ?> entry) {
        NavigableMap<Version, Branch> byMinor = new TreeMap<>();
        ((Map<?, ?>) Objects.requireNonNull(entry.get("branches"))).forEach((minor, value) -> {
            Map<?, ?> fields = (Map<?, ?>) value;
            byMinor.put(
                    version(minor),
                    new Branch(
                            fields.get("ends") instanceof String day ? LocalDate.parse(day) : null,
                            fields.get("safe") instanceof String patch ? version(patch) : null,
                            Objects.toString(fields.get("flaw"), ""),
                            fields.get("leaves") instanceof String patch ? version(patch) : null,
                            fields.get("to") instanceof List<?> steps
                                    ? steps.stream().map(Branches::version).toList()
                                    : List.of()));
        });
        return new Branches(Boolean.TRUE.equals(entry.get("stepwise")), byMinor);
    }

    public Branch of(Version version) {
        return byMinor.getOrDefault(minorOf(version), UNLISTED);
    }

    /** The day by which its life had ended, if that is past. A branch before the first one listed ended sooner still. */
    public Optional<LocalDate> ended(Version version, LocalDate today) {
        return Optional.ofNullable(byMinor.ceilingEntry(minorOf(version)))
                .map(entry -> entry.getValue().ends())
                .filter(today::isAfter);
    }

    public boolean flawed(Version version) {
        Version safe = of(version).safe();
        return safe != null && version.compareTo(safe) < 0;
    }

    /**
     * The minor version that an upgrade must stop at first; empty if it may go straight to the goal. That is its own
     * where the patch is too old to leave it.
     */
    public Optional<Version> stopBetween(Version from, Version goal) {
        if (!stepwise || minorOf(goal).compareTo(minorOf(from)) <= 0) {
            return Optional.empty();
        }
        Branch branch = of(from);
        if (branch.leaves() != null && from.compareTo(branch.leaves()) < 0) {
            return Optional.of(minorOf(from));
        }
        Version furthest = branch.to().stream()
                .filter(step -> step.compareTo(goal) <= 0)
                .max(Comparator.naturalOrder())
                .orElse(new Version(from.major(), from.minor() + 1, 0));
        return Optional.of(furthest).filter(step -> !step.sameMinor(goal));
    }

    private static Version minorOf(Version version) {
        return new Version(version.major(), version.minor(), 0);
    }

    private static Version version(Object text) {
        return Version.find(text.toString()).orElseThrow();
    }
}
