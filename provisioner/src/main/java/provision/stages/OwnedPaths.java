package provision.stages;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Change;
import provision.plan.Footprint;
import provision.plan.Installable;
import provision.plan.Machine;
import provision.plan.Resource;
import provision.plan.Site;

/**
 * The folders and kernel settings that the daemons make or change by themselves. They enter the manifest before any
 * daemon runs, together with what was there, so that {@code reset} can tell ours from the user's.
 */
record OwnedPaths(List<String> claims) implements Resource {

    static OwnedPaths of(Site site, Machine host) {
        List<String> claims = new ArrayList<>();
        for (Installable part : site.parts(host)) {
            Footprint footprint = part.footprint(site, host);
            footprint.get(Footprint.Kind.DISPLACED).forEach(service -> claims.add("service " + service));
            footprint.get(Footprint.Kind.FOLDER).stream()
                    .filter(folder -> folder.startsWith("/") && !folder.contains("\n"))
                    .forEach(folder -> claims.add("state " + part.name() + " " + folder));
            footprint.get(Footprint.Kind.SHARED_FOLDER).forEach(folder -> claims.add("directory " + folder));
            footprint.get(Footprint.Kind.SYSCTL).forEach(name -> claims.add("sysctl /proc/sys/" + name));
        }
        return new OwnedPaths(claims);
    }

    @Override
    public String name() {
        return "the list of folders that `reset` removes";
    }

    @Override
    public List<Probe<?>> probes() {
        return List.of(unclaimed());
    }

    private Probe<String> unclaimed() {
        return Probe.text(script("list"));
    }

    private Script script(String mode) {
        return Script.of(
                "claim", Stream.concat(Stream.of(mode), claims.stream()).toList());
    }

    @Override
    public List<Change> compare(Observations seen) {
        return seen.known(unclaimed(), name()).orElse("").isEmpty()
                ? List.of()
                : List.of(Change.of("note what the daemons' folders hold, for `reset`", script("take")));
    }
}
