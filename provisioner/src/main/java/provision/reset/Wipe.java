package provision.reset;

import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import provision.components.Daemons;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Change;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Step;
import provision.plan.Work;

/**
 * Removes what we installed from one host, by its manifest. It needs no artifacts, keys or cluster, and the manifest
 * goes last, so a run that was cut short can be repeated. Whose cluster the host is in is the caller's question.
 */
public final class Wipe {
    private Wipe() {}

    /** Work for a stage that runs on that host. */
    public static Work of(Machine host) {
        return Work.NONE.then(
                "remove what provision installed",
                Manifest.probe(),
                seen -> Manifest.read(seen)
                        .map(manifest -> removal(host, manifest))
                        .orElse(Work.NONE.and(new Step.Skip("nothing of ours is on the host", List.of()))));
    }

    private static Work removal(Machine host, Manifest manifest) {
        if (!manifest.findings().isEmpty()) {
            throw new Failure(manifest.findings());
        }
        List<String> services = manifest.services();
        Work work = Work.NONE.want(Part.STEPS);
        // One at a time, because an apiserver is slow to stop once its etcd is gone. containerd is yet to be asked.
        for (String service : services) {
            if (!service.equals(Daemons.CONTAINERD)) {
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
        for (Part part : EnumSet.range(Part.PODS, Part.PACKAGES)) {
            work = work.want(part);
        }
        Set<Part> checked = EnumSet.complementOf(EnumSet.of(Part.RECORDS));
        if (host.facts().networkManager()) {
            work = work.change(
                    host,
                    Change.of("have NetworkManager reread its configuration", Script.of("reload-network-manager")));
        }
        return work.expect(gone(checked)).want(Part.RECORDS).expect(gone(Set.of(Part.RECORDS)));
    }

    private static Expectation gone(Set<Part> parts) {
        List<Probe<?>> probes = new ArrayList<>(List.of(Manifest.probe()));
        parts.forEach(part -> probes.add(part.remains()));
        return Expectation.of("nothing of ours to be left", probes, seen -> judge(parts, seen))
                .within(Duration.ofSeconds(10));
    }

    static List<Finding> judge(Set<Part> parts, Observations seen) {
        List<String> left = new ArrayList<>();
        List<String> spared = new ArrayList<>();
        Manifest.read(seen).ifPresent(manifest -> manifest.services().forEach(name -> left.add("service " + name)));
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
