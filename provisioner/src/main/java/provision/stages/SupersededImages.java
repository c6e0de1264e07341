package provision.stages;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import provision.diagnostic.Finding;
import provision.host.Fields;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Change;
import provision.plan.Resource;

/**
 * Of each image that the cluster itself needs, a host keeps the present one, the one before it, and any that a container
 * was made from. They are pinned, so the kubelet would collect none. A label tells them from the user's, and their order. One that
 * {@code preload_images} no longer names loses its pin, and is then like any that was pulled.
 *
 * @param wanted the name of the present image, by its role
 * @param users the names that {@code preload_images} brings
 */
record SupersededImages(Map<String, String> wanted, Set<String> users) implements Resource {
    private static final String LABEL = "provision.generation";
    private static final Pattern GENERATION = Pattern.compile(Pattern.quote(LABEL) + "=([\\w-]+)\\.(\\d{1,9})");
    private static final Probe<Fields> LISTING = Probe.fields(Script.of("prune-images", "list"));

    /** One name of an image. Its role is "" unless it is ours. */
    private record Held(String name, String digest, String role, int generation, boolean preloaded) {
        static Held parse(String line) {
            String[] words = line.split(" ", 3);
            Matcher label = GENERATION.matcher(words[2]);
            return label.find()
                    ? new Held(words[0], words[1], label.group(1), Integer.parseInt(label.group(2)), false)
                    : new Held(words[0], words[1], "", 0, words[2].contains("provision.archive="));
        }

        /** containerd adds such names by itself. */
        boolean isAlias() {
            return role.isEmpty() && name.startsWith("sha256:");
        }
    }

    @Override
    public String name() {
        return "the superseded images";
    }

    @Override
    public List<Probe<?>> probes() {
        return List.of(LISTING);
    }

    @Override
    public List<Change> compare(Observations seen) {
        Fields listing = seen.known(LISTING, name()).orElse(new Fields(Map.of()));
        List<Held> all = listing.all("image").stream().map(Held::parse).toList();
        List<Change> changes = new ArrayList<>();
        wanted.forEach((role, present) -> all.stream()
                .filter(image -> image.name().equals(present))
                .forEach(image -> changes.addAll(changes(role, image, all, listing.all("used")))));
        all.stream()
                .filter(image -> image.preloaded()
                        && image.role().isEmpty()
                        && !image.isAlias()
                        && !users.contains(image.name())
                        && !wanted.containsValue(image.name()))
                .forEach(image -> changes.add(Change.of(
                        "let the kubelet collect the image " + image.name(),
                        Script.of(
                                "prune-images",
                                "label",
                                image.name(),
                                "provision.archive=",
                                "io.cri-containerd.pinned="))));
        return changes;
    }

    private List<Change> changes(String role, Held present, List<Held> all, List<String> used) {
        List<Held> older = all.stream()
                .filter(image -> image.role().equals(role) && !image.equals(present))
                .sorted(Comparator.comparingInt(Held::generation).reversed())
                .toList();
        int last = older.isEmpty() ? 0 : older.get(0).generation();
        List<Change> changes = new ArrayList<>();
        if (present.generation() <= last) {
            changes.add(Change.of(
                    "note that " + present.name() + " is the present " + role + " image",
                    Script.of("prune-images", "label", present.name(), LABEL + "=" + role + "." + (last + 1))));
        }
        older.stream()
                .skip(1)
                .filter(image -> !users.contains(image.name()) && !wanted.containsValue(image.name()))
                .forEach(image -> removal(image, all, used).ifPresent(changes::add));
        return changes;
    }

    private static Optional<Change> removal(Held image, List<Held> all, List<String> used) {
        List<Held> same = all.stream()
                .filter(other -> other.digest().equals(image.digest()))
                .toList();
        boolean shared = same.stream().anyMatch(other -> !other.isAlias() && !other.equals(image));
        List<String> names = same.stream()
                .filter(other -> other.equals(image) || (other.isAlias() && !shared))
                .sorted(Comparator.comparing(other -> !other.isAlias()))
                .map(Held::name)
                .toList();
        return Optional.of(Change.of(
                        "remove the superseded image " + image.name(),
                        Script.of(
                                "prune-images",
                                Stream.concat(Stream.of("remove"), names.stream())
                                        .toList())))
                .filter(change -> Collections.disjoint(names, used));
    }

    /** An image that waits to be removed does no harm. */
    @Override
    public List<Finding> drift(Observations seen) {
        return List.of();
    }
}
