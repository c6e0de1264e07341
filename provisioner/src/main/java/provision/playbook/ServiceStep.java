package provision.playbook;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.host.Fields;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.inventory.Inventory;
import provision.inventory.Value;
import provision.plan.Change;
import provision.plan.Resource;

/**
 * A service that is not ours, under either init system.
 *
 * @param stamp the name of the record of the files that it was last started with, which writing one of them removes
 * @param state "" leaves it running or not
 * @param watched the paths whose change restarts it
 * @param files those files, as they are for one host
 */
record ServiceStep(
        String name,
        String stamp,
        String state,
        Optional<Boolean> enabled,
        List<String> watched,
        List<OwnFile> files,
        Origin origin)
        implements OwnStep, Resource {
    static final String OURS =
            "etcd|kube-apiserver|kube-controller-manager|kube-scheduler|containerd|kubelet|kube-proxy|flanneld";
    private static final String ON_CHANGE = "restart_on_change";

    static Optional<OwnStep> read(String stage, PlaybookMap keys, List<String> files) {
        keys.only(List.of("name", "state", "enabled", ON_CHANGE)).needs("service", "name");
        keys.holds(
                "name",
                keys.has("state") || keys.has("enabled") || keys.has(ON_CHANGE),
                "a service step asks for nothing",
                "add state, enabled or " + ON_CHANGE);
        String state = keys.matching("state", "started|stopped|restarted", "started, stopped or restarted")
                .orElse("");
        Optional<Boolean> enabled = keys.flag("enabled");
        List<String> watched = watched(keys, files);
        keys.holds(
                ON_CHANGE,
                watched.isEmpty() || !state.equals("stopped"),
                "a stopped service cannot be restarted",
                "remove one of the two");
        return keys.matching("name", "\\w[\\w.@:-]*", "the name of one service")
                .map(name -> name.replaceFirst("\\.service$", ""))
                .filter(name -> keys.holds(
                        "name",
                        !name.matches(OURS),
                        name + " is run by a built-in stage",
                        "set its flags in the inventory: that stage restarts it without taking the cluster down"))
                .map(name -> new ServiceStep(
                        name,
                        "playbook." + stage + "." + name,
                        state,
                        enabled,
                        watched,
                        List.of(),
                        keys.origin("name")));
    }

    private static List<String> watched(PlaybookMap keys, List<String> files) {
        if (keys.map().get(ON_CHANGE) instanceof Value.Sequence list) {
            return list.items().stream()
                    .map(item -> item instanceof Value.Scalar scalar ? scalar.text() : item.kind())
                    .filter(path -> keys.holds(
                            ON_CHANGE,
                            files.contains(path),
                            "no step above this one in the stage writes " + path,
                            Playbook.suggest(path, files, "name the dest of a copy or template step above")))
                    .toList();
        }
        boolean asked = keys.flag(ON_CHANGE).orElse(false);
        keys.holds(
                ON_CHANGE,
                !asked || !files.isEmpty(),
                "no step above this one in the stage writes a file",
                "list the service after its files");
        return asked ? List.copyOf(files) : List.of();
    }

    @Override
    public List<Resource> on(Inventory.Host host, List<Resource> earlier) {
        List<OwnFile> inputs = earlier.stream()
                .filter(resource -> resource instanceof OwnFile && watched.contains(resource.name()))
                .map(OwnFile.class::cast)
                .toList();
        return List.of(new ServiceStep(name, stamp, state, enabled, watched, inputs, origin));
    }

    private Probe<Fields> status() {
        return Probe.of(Script.of("step-service-state", name), text -> Fields.parse(text, '='));
    }

    private Probe<String> stale() {
        return Probe.text(Script.of(
                "stamp", Stream.concat(Stream.of(stamp), watched.stream()).toList()));
    }

    @Override
    public List<Probe<?>> probes() {
        List<Probe<?>> probes = new ArrayList<>(List.of(status(), stale()));
        files.forEach(file -> probes.addAll(file.probes()));
        return probes;
    }

    @Override
    public List<Change> compare(Observations seen) {
        Optional<Fields> status = seen.known(status(), name);
        boolean wantsRunning = state.equals("started") || state.equals("restarted");
        if (status.isEmpty()) {
            if (!wantsRunning && !enabled.orElse(false) && watched.isEmpty()) {
                return List.of();
            }
            throw new Failure(Finding.error("step-failed", "the host has no service " + name)
                    .seen("its init system knows no unit or job of that name")
                    .from(origin)
                    .fix("fix the name, or install the service in a step above this one"));
        }
        boolean running = status.get().one("running").equals("yes");
        String atBoot = status.get().one("enabled");
        List<Change> changes = new ArrayList<>();
        enabled.filter(wanted -> atBoot.equals(wanted ? "no" : "yes"))
                .ifPresent(wanted -> changes.add(change(wanted ? "enable" : "disable")));
        if (running && state.equals("stopped")) {
            changes.add(change("stop"));
        } else if (!running && wantsRunning) {
            changes.add(change("start"));
        } else if (running && state.equals("restarted")) {
            changes.add(change("restart"));
        } else if (running && isStale(seen)) {
            changes.add(change("restart").because("its files have changed"));
        }
        return changes;
    }

    /** The files themselves are asked too, because a dry run has not written them. */
    private boolean isStale(Observations seen) {
        return !watched.isEmpty()
                && (!seen.known(stale(), name).equals(Optional.of(""))
                        || files.stream().anyMatch(file -> file.differs(seen)));
    }

    private Change change(String action) {
        return Change.of(
                action + " " + name,
                Script.of(
                        "step-service",
                        Stream.concat(Stream.of(action, name, stamp), watched.stream())
                                .toList()));
    }

    @Override
    public List<Finding> drift(Observations seen) {
        return state.equals("restarted")
                ? new ServiceStep(name, stamp, "started", enabled, watched, files, origin).drift(seen)
                : Resource.super.drift(seen);
    }
}
