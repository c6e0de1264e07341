package provision.backup;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.checks.UnfinishedRestore;
import provision.checks.VersionChange;
import provision.cluster.Component;
import provision.cluster.Role;
import provision.components.Daemons;
import provision.components.etcd.Etcd;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Secret;
import provision.host.FileState;
import provision.host.HostRecord;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Layout;
import provision.plan.BinaryFile;
import provision.plan.Change;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Rotation;
import provision.plan.Site;
import provision.plan.TextFile;
import provision.plan.Work;

/**
 * The steps that put a backup's data in place of the members' own. All folders are inside the data folder, which may
 * be a mount point.
 *
 * @param now tells this attempt from every other, on all hosts alike
 */
record Replacement(BackupFile backup, Instant now) {
    /** More than etcd can write, so the clock stays ahead of every cluster's revision. */
    private static final long REVISIONS_PER_MILLISECOND = 100;

    private static final long LEAST_BUMP = 1_000_000;
    private static final List<String> CONTROL_PLANE =
            List.of(Component.CONTROLLER_MANAGER.binary(), Component.SCHEDULER.binary(), Component.APISERVER.binary());

    /** @param undo the backups of the data that is replaced */
    Work begin(Machine host, List<String> undo) {
        String marker = "format 1\ntaken " + backup.contents().taken() + "\nfile "
                + backup.name().replace('\n', ' ')
                + undo.stream().map(name -> "\nundo " + name).collect(Collectors.joining());
        Work marked = Work.NONE.change(
                host,
                Change.of(
                        "mark the host as being restored",
                        Script.of("restore-begin", UnfinishedRestore.MARKER, marker)));
        if (!host.is(Role.CONTROL_PLANE)) {
            return marked;
        }
        Map<String, Secret> keys = backup.keys();
        List<Probe<?>> probes =
                keys.keySet().stream().<Probe<?>>map(FileState::probe).toList();
        return marked.then("keep keys that are not the backup's", probes, seen -> keepKeys(host, keys, seen))
                .want(Rotation.noRecord());
    }

    /** The data that is moved aside may open only with them. */
    private Work keepKeys(Machine host, Map<String, Secret> keys, Observations seen) {
        List<String> others = keys.entrySet().stream()
                .filter(key -> seen.known(FileState.probe(key.getKey()), key.getKey())
                        .filter(held -> !held.sha256()
                                .equals(TextFile.sha256(key.getValue().reveal())))
                        .isPresent())
                .map(Map.Entry::getKey)
                .toList();
        if (others.isEmpty()) {
            return Work.NONE;
        }
        String copy = HostRecord.FOLDER + "/pki-before-restore-" + Destination.stamp(now);
        Change keep = Change.of(
                "copy " + Layout.PKI + " to " + copy,
                Script.of(
                        "restore-keep-keys",
                        Stream.concat(Stream.of(Layout.PKI, copy), others.stream())
                                .toList()));
        return Work.NONE.act(keep.description(), context -> {
            context.apply(host, keep);
            context.report(Finding.warning("restore-kept", "the backup's keys replace others, which were kept")
                    .seen(String.join(", ", others) + " differ; the host's own are in " + copy)
                    .fix("keep that copy for as long as the data from before the restore, which opens only with it"));
        });
    }

    /** The keys that the user's flags name. One that is as in the backup keeps its mode and owner. */
    Work ownKeys(Machine host) {
        List<String> paths = host.is(Role.CONTROL_PLANE)
                ? backup.contents().ownKeys().values().stream().distinct().toList()
                : List.of();
        Work work = Work.NONE;
        for (String path : paths) {
            Secret key = Objects.requireNonNull(backup.keys().get(path));
            Probe<FileState> held = FileState.probe(path);
            work = work.then(
                    "put back " + path,
                    held,
                    seen -> seen.known(held, path)
                                    .filter(file -> file.sha256().equals(TextFile.sha256(key.reveal())))
                                    .isPresent()
                            ? Work.NONE
                            : Work.NONE.want(TextFile.secret(path, key)));
        }
        return work;
    }

    Work unpack(Site site, Machine host) {
        String tool = SnapshotTool.of(site, host).orElseThrow(() -> new Failure(SnapshotTool.missing(site, host)));
        Work work = Work.NONE;
        if (tool.equals(SnapshotTool.ETCDUTL)) {
            work = work.want(BinaryFile.of(site, host, tool));
        }
        Probe<String> help = Probe.text(Script.of("run", tool, "snapshot", "restore", "--help"));
        return work.then("unpack the snapshot in " + staging(site, host), help, seen -> {
            boolean bumps = seen.known(help, tool).orElse("").contains("--bump-revision");
            Change unpack = unpacking(site, host, tool, bumps);
            return Work.NONE.act(unpack.description(), context -> {
                context.apply(host, unpack);
                if (!bumps) {
                    context.report(Finding.warning("restore-revision", "etcd's revision goes back with the data")
                            .seen(tool + " has no --bump-revision")
                            .fix("restart the pods that watch the API, such as CoreDNS and operators:"
                                    + " they may keep what they last saw. The hosts' own services are restarted"));
                }
            });
        });
    }

    private Change unpacking(Site site, Machine host, String tool, boolean bumps) {
        String members = site.with(Role.ETCD).stream()
                .map(member -> memberName(site, member) + "=" + peerUrl(site, member))
                .sorted()
                .collect(Collectors.joining(","));
        List<String> arguments = new ArrayList<>(List.of(
                staging(site, host),
                backup.snapshotSum(),
                tool,
                "--name=" + memberName(site, host),
                "--initial-advertise-peer-urls=" + peerUrl(site, host),
                "--initial-cluster=" + members,
                // etcd derives the cluster's id from it, so a member with any other data is turned away.
                "--initial-cluster-token=" + site.clusterId() + "-" + now.toEpochMilli()));
        if (bumps) {
            arguments.addAll(List.of("--bump-revision=" + bump(), "--mark-compacted"));
        }
        return Change.of(
                        "unpack the snapshot (" + Math.max(1, backup.snapshotSize() >> 20) + " MiB) in "
                                + staging(site, host),
                        Script.of("restore-unpack", arguments))
                .reading(backup.snapshot());
    }

    /**
     * The revision must pass every one that a client has seen. A fixed step would not when a backup is restored twice,
     * and the members that know the last revision may be dead, so it follows the clock.
     */
    long bump() {
        return Math.max(
                LEAST_BUMP,
                now.toEpochMilli() * REVISIONS_PER_MILLISECOND
                        - backup.contents().revision());
    }

    Work stop(Site site, Machine host) {
        List<String> watchers = Daemons.names(Daemons.identified(site, host));
        List<String> arguments = new ArrayList<>(List.of(UnfinishedRestore.MARKER, VersionChange.UNFINISHED_UPGRADE));
        arguments.addAll(watchers);
        Work work = Work.NONE.change(
                host,
                Change.of(
                        "mark " + String.join(", ", watchers) + " to start anew on the restored data",
                        Script.of("restore-forget", arguments)));
        return host.is(Role.CONTROL_PLANE) ? work.change(host, stopping(host, CONTROL_PLANE)) : work;
    }

    private static Change stopping(Machine host, List<String> services) {
        return Change.of("stop " + String.join(", ", services), host.init().stop(services));
    }

    Work swap(Site site, Machine host) {
        String data = dataDir(site, host);
        String aside = data + "/before-restore-" + Destination.stamp(now);
        String log = Etcd.DAEMON.flag(site, host, "wal-dir").orElse("");
        Change swap = Change.of(
                "put the snapshot's data in " + data + "/member, and any that is there in " + aside,
                Script.of("restore-swap", data, staging(site, host), aside, log));
        Probe<String> kept = Probe.text(Script.of("restore-kept", data));
        return Work.NONE
                .change(host, stopping(host, List.of(Component.ETCD.binary())))
                .act(swap.description(), context -> {
                    context.apply(host, swap);
                    context.ask(host, kept)
                            .ignoringUnknown()
                            .ifPresent(folders -> context.report(
                                    Finding.info("restore-kept", "the member's earlier data was moved aside")
                                            .seen(folders)
                                            .fix("delete it once you are sure of the restored cluster")));
                });
    }

    Work commit(Site site, Machine host) {
        Change unmark = Change.of(
                "record that every member has the backup's data",
                Script.of("restore-commit", UnfinishedRestore.MARKER));
        boolean speaks = host.name().equals(site.with(Role.ETCD).get(0).name());
        return Work.NONE.act(unmark.description(), context -> {
            context.apply(host, unmark);
            if (speaks) {
                context.report(Finding.info("restore-done", "every etcd member has the backup's data")
                        .seen(backup.contents().summary())
                        .fix("should a later stage fail, `up` goes on from here without going back in time again"));
            }
        });
    }

    Expectation served() {
        Probe<JsonNode> status = Donor.probe();
        return Expectation.on("etcd to serve the backup's data", status, answer -> {
                    long revision = answer.ignoringUnknown()
                            .map(found -> found.at("/header/revision").asLong())
                            .orElse(0L);
                    return revision >= backup.contents().revision()
                            ? List.of()
                            : List.of(Finding.error("restore-revision", "etcd does not serve the backup's data")
                                    .seen(
                                            answer.isUnknown()
                                                    ? answer.reason()
                                                    : "it is at revision " + revision + ", and the backup at "
                                                            + backup.contents().revision())
                                    .fix("look for a setting that gives etcd another data folder than etcd_data_dir"));
                })
                .within(Duration.ofSeconds(15));
    }

    private String staging(Site site, Machine host) {
        return dataDir(site, host) + "/restoring-" + Destination.stamp(now);
    }

    private static String dataDir(Site site, Machine host) {
        return Etcd.DAEMON.flag(site, host, "data-dir").orElse(host.node().etcdDataDir());
    }

    private static String memberName(Site site, Machine host) {
        return Etcd.DAEMON.flag(site, host, "name").orElse(host.node().nodeName());
    }

    private static String peerUrl(Site site, Machine host) {
        return Etcd.DAEMON.flag(site, host, "initial-advertise-peer-urls").orElse(Etcd.peerUrl(host));
    }
}
