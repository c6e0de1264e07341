package provision.reset;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import provision.diagnostic.Finding;
import provision.host.Fields;
import provision.host.HostRecord;
import provision.host.Observations;
import provision.host.Probe;

/**
 * A host's list of what is ours, as far as the controller needs it.
 *
 * @param damaged the entries that no run can have written
 * @param services those of ours that are still defined, in the order in which to stop them
 */
record HostManifest(List<String> damaged, List<String> services) {
    static final String PATH = HostRecord.FOLDER + "/manifest";

    static Probe<HostManifest> probe() {
        return Probe.of(Part.of("manifest", "").script().apply("list"), text -> {
                    Fields fields = Fields.parse(text, ' ');
                    return new HostManifest(
                            fields.all("damaged"),
                            fields.all("service").stream().distinct().toList());
                })
                .within(Duration.ofMinutes(2));
    }

    /** Empty on a host that we never changed. */
    static Optional<HostManifest> read(Observations seen) {
        return seen.known(probe(), PATH);
    }

    List<Finding> findings() {
        return damaged.isEmpty()
                ? List.of()
                : List.of(Finding.error("reset-manifest", "the host's list of what is ours is damaged")
                        .seen(PATH + ":\n" + String.join("\n", damaged))
                        .fix("correct or delete those lines, or put the file back; nothing is removed on a guess"));
    }
}
