package provision.upgrade;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import provision.artifacts.ArtifactRequest;
import provision.artifacts.Receipt;
import provision.components.Daemons;
import provision.host.Fields;
import provision.host.FileState;
import provision.host.HostRecord;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.host.ServiceState;
import provision.kube.Version;
import provision.plan.Machine;
import provision.plan.Site;

/**
 * How far one host is from the wanted binaries.
 *
 * @param outdated the binaries that differ from the wanted ones
 * @param receipts the binaries and images of which the host has the receipt for another version, with that version
 * @param unsettled the services whose files were touched, and which have not been seen healthy since
 * @param versions for each service that has served here, those of its file and of its process, where they can be read
 * @param unfinished the backup from before an upgrade that has begun here and not ended
 */
record Standing(
        Machine host,
        List<String> outdated,
        Map<String, String> receipts,
        List<String> unsettled,
        Map<String, Set<Version>> versions,
        Optional<String> unfinished) {
    static List<Probe<?>> probes(Site site, Machine host) {
        List<Probe<?>> probes = new ArrayList<>(List.of(Unfinished.probe(), FileState.withContent(Receipt.PATH)));
        site.binaries(host).forEach(name -> probes.add(FileState.probe(host.binary(name))));
        served(site, host).forEach(name -> probes.addAll(List.of(host.init().state(name), stamp(name))));
        return probes;
    }

    /** These need the process ids, which {@link #probes} find. */
    static List<Probe<?>> versionProbes(Site site, Machine host, Observations seen) {
        return served(site, host).stream()
                .<Probe<?>>map(name -> versions(host, name, seen))
                .toList();
    }

    static Standing of(Site site, Machine host, Observations seen) {
        Map<String, Set<Version>> versions = new HashMap<>();
        served(site, host)
                .forEach(name -> versions.put(
                        name,
                        seen.get(versions(host, name, seen)).ignoringUnknown().orElse(Set.of())));
        return new Standing(
                host,
                site.binaries(host).stream()
                        .filter(name -> site.binary(name, host)
                                .filter(wanted -> !seen.known(FileState.probe(host.binary(name)), host.binary(name))
                                        .map(FileState::sha256)
                                        .equals(Optional.of(wanted.sha256())))
                                .isPresent())
                        .toList(),
                outdatedReceipts(site, host, seen),
                served(site, host).stream()
                        .filter(name -> seen.get(stamp(name)).isAbsent())
                        .toList(),
                versions,
                seen.known(Unfinished.probe(), "an earlier upgrade"));
    }

    private static Map<String, String> outdatedReceipts(Site site, Machine host, Observations seen) {
        Map<String, String> receipts = new TreeMap<>();
        Receipt.parse(seen.known(FileState.withContent(Receipt.PATH), Receipt.PATH).stream()
                        .flatMap(file -> file.content().reveal().lines()))
                .stream()
                .filter(receipt -> site.artifacts()
                        .release(receipt.name(), host.facts().arch())
                        .filter(wanted -> !wanted.equals(receipt.version()))
                        .isPresent())
                .forEach(receipt -> receipts.put(receipt.name(), receipt.version()));
        return receipts;
    }

    /** The services that the inventory gives the host. */
    static List<String> services(Site site, Machine host) {
        return Daemons.names(Daemons.on(site, host));
    }

    static List<String> served(Site site, Machine host) {
        return services(site, host).stream()
                .filter(host.facts().served()::contains)
                .toList();
    }

    /** The binaries and images that are yet to be replaced, and the services that may still run a replaced one. */
    List<String> pending() {
        return Stream.of(
                        outdated.stream(),
                        receipts.keySet().stream().filter(ArtifactRequest::isImage),
                        unsettled.stream())
                .flatMap(Function.identity())
                .distinct()
                .sorted()
                .toList();
    }

    boolean pends(Collection<String> names) {
        return pending().stream().anyMatch(names::contains);
    }

    Set<Version> versions(String service) {
        return versions.getOrDefault(service, Set.of());
    }

    private static Probe<String> stamp(String service) {
        return Probe.exists(HostRecord.FOLDER + "/stamps/" + service);
    }

    private static Probe<Set<Version>> versions(Machine host, String service, Observations seen) {
        long pid = seen.get(host.init().state(service))
                .ignoringUnknown()
                .map(ServiceState::pid)
                .orElse(0L);
        return Probe.of(Script.of("upgrade-versions", service, Long.toString(pid)), text -> {
            Set<Version> found = new TreeSet<>();
            // A plain `go build` of Kubernetes says 0.0.0.
            Fields.parse(text, ' ')
                    .all("says")
                    .forEach(line -> Version.find(line)
                            .filter(version -> version.atLeast(0, 1))
                            .ifPresent(found::add));
            return found;
        });
    }
}
