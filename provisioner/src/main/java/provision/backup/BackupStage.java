package provision.backup;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import provision.cluster.Component;
import provision.cluster.Role;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
import provision.host.FileState;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Layout;
import provision.kube.Version;
import provision.plan.Hands;
import provision.plan.Machine;
import provision.plan.Need;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.TextFile;
import provision.plan.Work;
import provision.ssh.Output;
import provision.ssh.Shell;

/** Takes a verified backup to a file on the controller, making its folder if need be. It changes no host. */
public record BackupStage(Path file) implements Stage {
    /** Enough for etcd's largest database over a slow link. A connection that dies is noticed long before. */
    private static final Duration TRANSFER = Duration.ofHours(12);

    @Override
    public String name() {
        return "backup";
    }

    @Override
    public String summary() {
        return "Saves an etcd snapshot and the cluster's keys, and verifies the file";
    }

    @Override
    public Set<Role> roles() {
        return Set.of();
    }

    @Override
    public List<Need> needs() {
        return List.of();
    }

    @Override
    public Work describe(Site site, Machine host) {
        return work(site, file);
    }

    public static Work work(Site site, Path file) {
        return Work.NONE.act(
                "save an etcd snapshot and the cluster's keys to " + file, hands -> take(site, file, hands));
    }

    /** A member that is lost or short of space gives way to the next. */
    private static void take(Site site, Path file, Hands hands) throws InterruptedException {
        Probe<JsonNode> status = Donor.probe();
        List<Donor> donors = Donor.ranked(site, host -> ask(hands, host, status));
        requireKeys(site, hands);
        Version kubernetes = kubernetes(site, hands);
        List<Finding> failures = new ArrayList<>();
        for (Donor donor : donors) {
            if (donor.hasLeader() != donors.get(0).hasLeader()) {
                break;
            }
            try {
                hands.report(save(site, file, donor, kubernetes, hands));
                return;
            } catch (Failure failure) {
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
                if (failure.findings().get(0).id().equals("backup-file")) {
                    throw failure;
                }
                failure.findings()
                        .forEach(finding -> failures.add(finding.on(donor.host().name())));
            }
        }
        throw new Failure(failures);
    }

    private static Finding save(Site site, Path file, Donor donor, Version kubernetes, Hands hands) {
        Contents contents = new Contents(
                site.clusterId(),
                site.clock().instant().truncatedTo(ChronoUnit.SECONDS),
                donor.host().name(),
                donor.revision(),
                kubernetes,
                donor.version(),
                settings(donor.host()));
        try (Destination destination = Destination.of(file)) {
            Path draft = destination.newDraft();
            BackupWriter.write(draft, contents, site.trust(), sink -> download(donor, sink, hands));
            BackupFile.verify(draft);
            Optional<Path> earlier = destination.publish();
            return Finding.info("backup-written", file + " holds the cluster's data and keys, and was read back")
                    .seen(contents.summary() + "\n" + Files.size(file) + " bytes"
                            + earlier.map(kept -> "\nthe backup that had this name is now " + kept)
                                    .orElse(""))
                    .fix("keep a copy away from the cluster, and guard it: it opens every Secret");
        } catch (IOException e) {
            throw Destination.unwritable(e);
        }
    }

    private static void download(Donor donor, Shell.Sink sink, Hands hands) {
        Script script = Script.of(
                "backup-snapshot",
                Long.toString(donor.size() >> 10),
                donor.host().node().etcdDataDir());
        Output output = hands.download(donor.host(), script, sink, TRANSFER);
        if (!output.ok()) {
            throw new Failure(Finding.error("backup-source", "etcd gave no snapshot")
                    .seen(output.complaint())
                    .fix("mend what the message above names; an earlier backup is untouched"));
        }
    }

    /** Where no reached host has the keys, the site has new ones, which would open nothing. */
    private static void requireKeys(Site site, Hands hands) {
        Probe<FileState> file = FileState.probe(Layout.ENCRYPTION_CONFIG);
        String sum = TextFile.sha256(site.trust().encryptionConfig().reveal());
        if (site.with(Role.CONTROL_PLANE).stream()
                .flatMap(host -> ask(hands, host, file).value().stream())
                .noneMatch(state -> state.sha256().equals(sum))) {
            throw new Failure(Finding.error("backup-source", "no reached control-plane host holds the cluster's keys")
                    .seen(Layout.PKI + " is incomplete on each")
                    .fix("make another control-plane host reachable: without the keys a snapshot is of no use"));
        }
    }

    /** What the cluster runs with, whatever the inventory says by now. */
    private static Map<String, String> settings(Machine host) {
        Map<String, String> settings = new TreeMap<>();
        host.record().ifPresent(record -> settings.putAll(record.settings()));
        settings.remove("etcd_data_dir");
        return settings;
    }

    /** Amid an upgrade the newest apiserver counts, since it may have written to the data. */
    private static Version kubernetes(Site site, Hands hands) {
        Probe<String> version = Probe.text(Script.of("run", Component.APISERVER.binary(), "--version"));
        List<Observation<String>> answers = site.with(Role.CONTROL_PLANE).stream()
                .map(host -> ask(hands, host, version))
                .toList();
        return answers.stream()
                .flatMap(answer -> answer.value().flatMap(Version::find).stream())
                .max(Version::compareTo)
                .orElseThrow(() -> new Failure(Finding.error(
                                "backup-source", "no control-plane host tells its version of Kubernetes")
                        .seen(String.join(
                                "\n", answers.stream().map(Observation::reason).toList()))
                        .fix("check bin_dir in the inventory; `up` puts back a binary that is missing")));
    }

    private static <T> Observation<T> ask(Hands hands, Machine host, Probe<T> probe) {
        try {
            return hands.observe(host, List.of(probe)).get(probe);
        } catch (Failure lost) {
            return Observation.unknown(lost.findings().get(0).message());
        }
    }
}
