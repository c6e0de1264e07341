package provision.stages;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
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
final class OwnedPaths {
    private OwnedPaths() {}

    static Resource of(Site site, Machine host) {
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
        Function<String, Script> script = mode -> Script.of(
                "claim", Stream.concat(Stream.of(mode), claims.stream()).toList());
        return Resource.lacking(
                "the list of folders that `reset` removes",
                script.apply("list"),
                any -> Change.of("note what the daemons' folders hold, for `reset`", script.apply("take")));
    }
}
