package provision.stages;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.artifacts.Receipt;
import provision.host.FileState;
import provision.plan.Machine;
import provision.plan.Resource;
import provision.plan.Site;
import provision.plan.TextFile;

/** The host's list of the releases that it got. Later runs, from any controller, keep to them. */
final class Receipts {
    private Receipts() {}

    static List<Resource> of(Site site, Machine host) {
        List<Receipt> wanted = Stream.of(site.binaries(host), site.images(host), site.documents(host))
                .flatMap(List::stream)
                .flatMap(name -> Receipt.of(site.artifacts(), name, host.facts().arch()).stream())
                .toList();
        return wanted.isEmpty() ? List.of() : List.of(holding(wanted, site.documents(host)));
    }

    /** A line stays where it is while its file does, and so keeps the digest that the host first got.
     *
     * @param documents keep their lines where this run could not obtain them
     */
    static Resource holding(List<Receipt> wanted, List<String> documents) {
        return Resource.of(Receipt.PATH, FileState.withContent(Receipt.PATH), file -> {
            List<Receipt> held = Receipt.parse(
                    file.stream().flatMap(state -> state.content().reveal().lines()));
            Stream<Receipt> kept = held.stream()
                    .filter(receipt -> documents.contains(receipt.name())
                            && wanted.stream().noneMatch(other -> other.name().equals(receipt.name())));
            String text = Stream.concat(wanted.stream(), kept)
                    .map(receipt ->
                            held.stream().filter(receipt::sameFile).findFirst().orElse(receipt))
                    .sorted(Comparator.comparingInt(held::indexOf))
                    .map(Receipt::line)
                    .collect(Collectors.joining());
            return TextFile.of(Receipt.PATH, text).against(file);
        });
    }
}
