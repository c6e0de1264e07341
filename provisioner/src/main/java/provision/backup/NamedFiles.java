package provision.backup;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import provision.cluster.FileFlags;
import provision.cluster.Flag;
import provision.components.Daemons;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
import provision.diagnostic.Secret;
import provision.host.FileState;
import provision.host.Previous;
import provision.plan.Machine;
import provision.plan.Resource;
import provision.plan.Site;
import provision.plan.TextFile;
import provision.plan.Work;

/** The files that the daemons' flags name, such as an audit policy. A backup holds each host's own, as its daemon runs with them. */
final class NamedFiles {
    private static final String FOLDER = "/hosts/";

    private NamedFiles() {}

    private static Map<String, String> daemonsByPath(Site site, Machine host, Predicate<Flag> chosen) {
        Map<String, String> daemons = new TreeMap<>();
        Daemons.components(site, host)
                .forEach(daemon -> daemon.usersSettings(host.node()).stream()
                        .filter(chosen)
                        .flatMap(FileFlags::paths)
                        .filter(path -> !(path + "/").contains("/../"))
                        .forEach(path -> daemons.put(path, daemon.name())));
        return daemons;
    }

    /** By their paths in the backup. One that a host lacks is no part of what runs. */
    static Map<String, Secret> read(Site site, Taking taking) {
        Map<String, Secret> files = new TreeMap<>();
        for (Machine host : site.members()) {
            daemonsByPath(site, host, any -> true).forEach((path, daemon) -> {
                Observation<Secret> file = taking.ask(host, Previous.asRunning(daemon, path));
                file.ignoringUnknown()
                        .ifPresent(content -> files.put(FOLDER + host.node().nodeName() + path, content));
                if (file.isUnknown()) {
                    taking.context()
                            .report(Finding.warning("backup-source", "the backup lacks a file that a flag names")
                                    .on(host.name())
                                    .seen(path + ": " + file.reason())
                                    .fix("keep a copy of it yourself"));
                }
            });
        }
        return files;
    }

    /** Puts in place those that the host lacks and the inventory does not deliver: its own, or for a new host another's. */
    static Work restored(Site site, Machine host, Map<String, Secret> backup) {
        Work work = Work.NONE;
        for (String path :
                daemonsByPath(site, host, flag -> flag.content() == null).keySet()) {
            Optional<Secret> content = Optional.ofNullable(
                            backup.get(FOLDER + host.node().nodeName() + path))
                    .or(() -> backup.entrySet().stream()
                            .filter(file -> file.getKey().matches(FOLDER + "[^/]+" + Pattern.quote(path)))
                            .map(Map.Entry::getValue)
                            .findFirst());
            if (content.isPresent()) {
                work = work.want(Resource.of(
                        path,
                        FileState.withContent(path),
                        held -> held.isPresent()
                                ? List.of()
                                : TextFile.secret(path, content.get()).against(held)));
            }
        }
        return work;
    }
}
