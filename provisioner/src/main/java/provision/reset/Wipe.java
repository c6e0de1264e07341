package provision.reset;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import provision.addons.AddOn;
import provision.cluster.Component;
import provision.components.network.PodNetworks;
import provision.components.node.Containerd;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Change;
import provision.plan.Expectation;
import provision.plan.Footprint;
import provision.plan.Machine;
import provision.plan.Site;
import provision.plan.Work;

/**
 * Removes what we installed from one host, by its manifest. It needs no artifacts, keys or cluster, and the manifest
 * goes last, so a run that was cut short can be repeated. Whose cluster the host is in is the caller's question.
 */
public final class Wipe {
    private Wipe() {}

    /** Work for a stage that runs on that host. */
    public static Work of(Site site, Machine host) {
        return Work.NONE.then(
                "remove what provision installed",
                HostManifest.probe(),
                seen -> HostManifest.read(seen)
                        .map(manifest -> removal(host, manifest, Part.afterServices(links(site, host), network(host))))
                        .orElse(Work.skip("nothing of ours is on the host")));
    }

    /** By the host's own record, since the inventory may name another by now. */
    private static Optional<AddOn> network(Machine host) {
        return host.record()
                .filter(any -> host.facts().served().contains(Component.KUBELET.binary()))
                .map(record -> record.settings().get("kube_network_plugin"))
                .flatMap(AddOn::find)
                .filter(AddOn::isNetwork);
    }

    /** Of every part, since the host may have had other roles or another network than the inventory gives it now. */
    private static List<String> links(Site site, Machine host) {
        return Stream.concat(site.blueprint().parts().stream(), PodNetworks.everyPart())
                .distinct()
                .flatMap(part -> part.footprint(site, host).get(Footprint.Kind.LINK).stream()
                        .flatMap(link -> Stream.of(part.name(), link)))
                .toList();
    }

    private static Work removal(Machine host, HostManifest manifest, List<Part> rest) {
        if (!manifest.findings().isEmpty()) {
            throw new Failure(manifest.findings());
        }
        List<String> services = manifest.services();
        Work work = Work.NONE.want(Part.STEPS);
        // One at a time, because an apiserver is slow to stop once its etcd is gone. containerd is yet to be asked.
        for (String service : services) {
            if (!service.equals(Containerd.NAME)) {
                work = work.change(
                        host, Change.of("stop " + service, host.init().stop(List.of(service))));
            }
        }
        work = work.want(Part.IMAGES);
        if (!services.isEmpty()) {
            work = work.change(
                    host,
                    Change.of(
                            "remove the services " + String.join(", ", services),
                            host.init().remove(services)));
        }
        for (Part part : rest) {
            work = work.want(part);
        }
        List<Part> checked =
                Stream.concat(Stream.of(Part.STEPS, Part.IMAGES), rest.stream()).toList();
        if (host.facts().networkManager()) {
            work = work.change(
                    host,
                    Change.of("have NetworkManager reread its configuration", Script.of("reload-network-manager")));
        }
        return work.expect(gone(checked)).want(Part.RECORDS).expect(gone(List.of(Part.RECORDS)));
    }

    private static Expectation gone(List<Part> parts) {
        List<Probe<?>> probes = new ArrayList<>(List.of(HostManifest.probe()));
        parts.forEach(part -> probes.add(part.remains()));
        return Expectation.of("nothing of ours to be left", probes, seen -> judge(parts, seen))
                .within(Duration.ofSeconds(10));
    }

    static List<Finding> judge(List<Part> parts, Observations seen) {
        List<String> left = new ArrayList<>();
        List<String> spared = new ArrayList<>();
        HostManifest.read(seen).ifPresent(manifest -> manifest.services().forEach(name -> left.add("service " + name)));
        for (Part part : parts) {
            seen.known(part.remains(), "what is left").ifPresent(listing -> {
                left.addAll(listing.going());
                spared.addAll(listing.staying());
            });
        }
        if (!left.isEmpty()) {
            return List.of(
                    Finding.error("reset-incomplete", "some of what provision installed is still on the host")
                            .seen(String.join("\n", left))
                            .fix(
                                    "end whatever holds or makes these, or reboot the host; its manifest is kept for the next run"));
        }
        return spared.isEmpty()
                ? List.of()
                : List.of(Finding.info("reset-spared", "what is not ours alone was left on the host")
                        .seen(String.join("\n", spared))
                        .fix("remove these by hand if nothing needs them"));
    }
}
