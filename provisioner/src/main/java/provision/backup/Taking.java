package provision.backup;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import provision.cluster.Component;
import provision.cluster.Role;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
import provision.diagnostic.Secret;
import provision.host.FileState;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Layout;
import provision.kube.Version;
import provision.plan.ActionContext;
import provision.plan.Machine;
import provision.plan.Site;
import provision.plan.TextFile;
import provision.ssh.Output;
import provision.ssh.Shell;

/** Fills a file with a member's snapshot and the cluster's keys, and reads it back. */
record Taking(Site site, ActionContext context) {
    /** Enough for etcd's largest database over a slow link. A connection that dies is noticed long before. */
    static final Duration TRANSFER = Duration.ofHours(12);

    /** The members that answer, the best first. Throws a failure if there are none, or if the keys are not at hand. */
    List<Donor> donors() {
        List<Donor> donors = Donor.ranked(site, host -> ask(host, Donor.probe()));
        requireKeys();
        return donors;
    }

    /** A member that is lost or short of space gives way to the next. */
    Contents fill(String name, FileChannel file, List<Donor> donors) throws IOException, InterruptedException {
        Version kubernetes = kubernetes();
        OwnKeys own = OwnKeys.read(site, this);
        Map<String, Secret> keys = site.trust().files();
        keys.putAll(own.files());
        keys.putAll(NamedFiles.read(site, this));
        if (own.needsKms()) {
            context.report(
                    Finding.warning("backup-kms", "the backup lacks the key that your key management service holds")
                            .seen("the encryption configuration has a kms provider")
                            .fix("keep that key, and run its plugin on the hosts before a restore"));
        }
        List<Finding> failures = new ArrayList<>();
        for (Donor donor : donors) {
            if (donor.hasLeader() != donors.get(0).hasLeader()) {
                break;
            }
            Contents contents = new Contents(
                    site.clusterId(),
                    site.clock().instant().truncatedTo(ChronoUnit.SECONDS),
                    donor.host().name(),
                    donor.revision(),
                    kubernetes,
                    donor.version(),
                    settings(donor.host()),
                    own.paths(),
                    ask(donor.host(), LetBack.bindings(site)).ignoringUnknown());
            try {
                BackupWriter.write(file.truncate(0), contents, keys, sink -> download(donor, sink));
                return BackupFile.verify(name, file).contents();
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

    private void download(Donor donor, Shell.Sink sink) {
        Script script = Script.of(
                "backup-snapshot",
                Long.toString(donor.size() >> 10),
                donor.host().node().etcdDataDir());
        Output output = context.download(donor.host(), script, sink, TRANSFER);
        if (!output.ok()) {
            throw new Failure(Finding.error("backup-source", "etcd gave no snapshot")
                    .seen(output.complaint())
                    .fix("fix what the message above names; an earlier backup is untouched"));
        }
    }

    /** Where no reached host has the keys, the site has new ones, which would open nothing. */
    static boolean holdKeys(Site site, BiFunction<Machine, Probe<FileState>, Observation<FileState>> ask) {
        Probe<FileState> file = FileState.probe(Layout.ENCRYPTION_CONFIG);
        String sum = TextFile.sha256(site.trust().encryptionConfig().reveal());
        return site.trust().rotation().isPresent()
                || site.with(Role.CONTROL_PLANE).stream()
                        .anyMatch(host ->
                                ask.apply(host, file).is(state -> state.sha256().equals(sum)));
    }

    private void requireKeys() {
        if (!holdKeys(site, this::ask)) {
            throw new Failure(Finding.error("backup-source", "no reached control-plane host holds the cluster's keys")
                    .seen(Layout.PKI + " is incomplete on each")
                    .fix("make another control-plane host reachable: without the keys a snapshot is of no use"));
        }
    }

    /** What the cluster runs with, whatever the inventory says by now. */
    static Map<String, String> settings(Machine host) {
        Map<String, String> settings = new TreeMap<>();
        host.record().ifPresent(record -> settings.putAll(record.settings()));
        settings.remove("etcd_data_dir");
        return settings;
    }

    /** Amid an upgrade the newest apiserver counts, since it may have written to the data. */
    private Version kubernetes() {
        Probe<String> version = Probe.text(Script.of("run", Component.APISERVER.binary(), "--version"));
        List<Observation<String>> answers = site.with(Role.CONTROL_PLANE).stream()
                .map(host -> ask(host, version))
                .toList();
        return answers.stream()
                .flatMap(answer -> answer.ignoringUnknown().flatMap(Version::find).stream())
                .max(Version::compareTo)
                .orElseThrow(() -> new Failure(Finding.error(
                                "backup-source", "no control-plane host tells its version of Kubernetes")
                        .seen(String.join(
                                "\n", answers.stream().map(Observation::reason).toList()))
                        .fix("check bin_dir in the inventory; `up` puts back a binary that is missing")));
    }

    <T> Observation<T> ask(Machine host, Probe<T> probe) {
        try {
            return context.ask(host, probe);
        } catch (Failure lost) {
            return Observation.unknown(lost.findings().get(0).message());
        }
    }
}
