package provision.upgrade;

import java.util.List;
import java.util.Optional;
import provision.artifacts.Binary;
import provision.artifacts.Versions;
import provision.checks.BinariesRun;
import provision.checks.flags.ComponentFlags;
import provision.cluster.Component;
import provision.components.Daemons;
import provision.host.FileState;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.BinaryFile;
import provision.plan.Change;
import provision.plan.Machine;
import provision.plan.Resource;
import provision.plan.Site;
import provision.plan.Work;

/**
 * New binaries wait beside the installed ones until their turn. They can be asked about their flags there, a reboot
 * does not start them, and no node stands drained during a slow upload.
 */
record Staging(Site site, Machine host) {
    /** Within {@code bin_dir}, where programs are known to be allowed to run. */
    static final String FOLDER = ".provision-next";

    Work upload(List<String> names) {
        return Work.NONE
                .want(names.stream()
                        .map(name -> new BinaryFile(path(name), site.requireBinary(name, host), List.of()))
                        .toList())
                .inspect(observer -> BinariesRun.at(this::path, names, site, host, observer))
                .inspect(observer -> ComponentFlags.staged(
                        FOLDER,
                        site,
                        host,
                        Daemons.components(site, host).stream()
                                .filter(daemon -> names.contains(daemon.name()))
                                .toList(),
                        observer))
                .inspect(observer -> names.contains(Component.KUBELET.binary())
                        ? KubeletKeys.staged(FOLDER, site, host, observer)
                        : List.of());
    }

    Work install(List<String> names) {
        return Work.NONE.want(names.stream()
                .map(name -> {
                    Binary binary = site.requireBinary(name, host);
                    return new Replaced(
                            new BinaryFile(
                                    host.binary(name),
                                    binary,
                                    Versions.question(name).orElse(List.of())),
                            path(name));
                })
                .toList());
    }

    private String path(String name) {
        return host.binary(FOLDER + "/" + name);
    }

    /** A binary that comes from its staged copy, or from the controller if that is gone. */
    private record Replaced(BinaryFile file, String staged) implements Resource {
        @Override
        public String name() {
            return file.name();
        }

        @Override
        public List<Probe<?>> probes() {
            return List.of(FileState.probe(file.name()), FileState.probe(staged));
        }

        @Override
        public List<Change> compare(Observations seen) {
            boolean waiting = seen.get(FileState.probe(staged))
                    .value()
                    .map(FileState::sha256)
                    .equals(Optional.of(file.source().sha256()));
            return file.compare(seen).stream()
                    .map(change -> waiting && !change.path().isEmpty() ? fromStaged(change) : change)
                    .toList();
        }

        private Change fromStaged(Change upload) {
            Script script =
                    upload.script().after(Script.of("upgrade-take", staged).text());
            return Change.of(upload.description(), script)
                    .creating(upload.creates())
                    .writing(upload.path(), upload.diff());
        }
    }
}
