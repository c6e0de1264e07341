package provision.stages;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.artifacts.Receipt;
import provision.host.FileState;
import provision.host.Observations;
import provision.host.Probe;
import provision.plan.Change;
import provision.plan.Machine;
import provision.plan.Resource;
import provision.plan.Site;
import provision.plan.TextFile;

/** The host's list of the releases that it got. Later runs, from any controller, keep to them. */
record Receipts(List<Receipt> wanted) implements Resource {
    static List<Receipts> of(Site site, Machine host) {
        List<Receipt> wanted = Stream.concat(site.binaries(host).stream(), site.images(host).stream())
                .flatMap(name -> Receipt.of(site.artifacts(), name, host.facts().arch()).stream())
                .toList();
        return wanted.isEmpty() ? List.of() : List.of(new Receipts(wanted));
    }

    @Override
    public String name() {
        return Receipt.PATH;
    }

    @Override
    public List<Probe<?>> probes() {
        return List.of(FileState.withContent(name()));
    }

    /** A line stays while its file does, and so keeps the digest that the host first got. */
    @Override
    public List<Change> compare(Observations seen) {
        List<Receipt> held = Receipt.parse(seen.known(FileState.withContent(name()), name()).stream()
                .flatMap(file -> file.content().reveal().lines()));
        // Lines keep their places, so that the order in which the parts are listed changes no host.
        String text = wanted.stream()
                .map(receipt ->
                        held.stream().filter(receipt::sameFile).findFirst().orElse(receipt))
                .sorted(Comparator.comparingInt(held::indexOf))
                .map(Receipt::line)
                .collect(Collectors.joining());
        return TextFile.of(name(), text).compare(seen);
    }
}
