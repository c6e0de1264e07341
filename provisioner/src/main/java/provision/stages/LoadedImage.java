package provision.stages;

import java.util.List;
import java.util.stream.Stream;
import provision.artifacts.Image;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Change;
import provision.plan.Payload;
import provision.plan.Resource;

/** The images of an archive, in containerd. They are labelled with the archive's sha256, to tell when it changes. */
record LoadedImage(Image archive) implements Resource {
    @Override
    public String name() {
        return "the image " + String.join(", ", archive.references());
    }

    @Override
    public List<Probe<?>> probes() {
        return List.of(probe());
    }

    /** One script for all archives, so that a host is asked once. A line has a name first, and the labels last. */
    private Probe<List<String>> probe() {
        return Probe.of(
                Script.of("containerd", "images", "list", "labels.\"provision.archive\""),
                text -> text.lines()
                        .filter(line -> line.contains("provision.archive=" + archive.sha256()))
                        .map(line -> line.split(" ", 2)[0])
                        .toList());
    }

    @Override
    public List<Change> compare(Observations seen) {
        if (seen.known(probe(), name()).orElse(List.of()).containsAll(archive.references())) {
            return List.of();
        }
        List<String> arguments = Stream.concat(Stream.of(archive.sha256()), archive.references().stream())
                .toList();
        return List.of(Change.of("import " + name(), Script.of("import-image", arguments))
                .creating(true)
                .reading(new Payload(archive.size(), archive::open)));
    }
}
