package provision.backup;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.checks.EncryptionKeys;
import provision.components.Grant;
import provision.components.controlplane.ApiServer;
import provision.components.etcd.Etcd;
import provision.diagnostic.Finding;
import provision.diagnostic.Severity;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Rotation;
import provision.plan.Site;
import provision.plan.Trust;

/**
 * Says who and what a restore lets back in: the grants and the keys that have been withdrawn since the backup.
 *
 * @param present the site with the keys that the hosts have
 */
record LetBack(Supplier<BackupFile> backup, Supplier<Site> present) implements Check {
    static final String ID = "restore-lets-back";

    static Probe<List<String>> bindings(Site site) {
        return Probe.of(
                Script.of("etcd-bindings", ApiServer.etcdPrefix(site)),
                text -> text.lines().toList());
    }

    @Override
    public List<Probe<?>> probes(Site site, Machine host) {
        return Etcd.veterans(site).contains(host) ? List.of(bindings(site)) : List.of();
    }

    @Override
    public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
        List<List<String>> live = seen.values().stream()
                .flatMap(answers -> answers.get(bindings(site)).ignoringUnknown().stream())
                .toList();
        // A backup that lists none is from before there were grants.
        List<String> saved = backup.get().contents().bindings().orElse(List.of(Grant.SHARED_GROUP));
        List<Finding> findings = new ArrayList<>();
        String back = grants(saved.stream()
                .filter(name -> live.isEmpty() || live.stream().anyMatch(names -> !names.contains(name))));
        if (!back.isEmpty()) {
            // A lone grant is the operator's own.
            findings.add(Finding.of(
                            ID,
                            live.isEmpty() && !back.contains("\n") ? Severity.INFO : Severity.WARNING,
                            live.isEmpty()
                                    ? "the backup lets these in, and no etcd member can say which were revoked since"
                                    : "the backup lets revoked kubeconfigs back in")
                    .seen(back)
                    .fix("after the restore, run `provision access revoke NAME` for each that must stay out"));
        }
        String lost = grants(live.stream().flatMap(List::stream).filter(name -> !saved.contains(name)));
        if (!lost.isEmpty()) {
            findings.add(
                    Finding.info("access-lost", "the kubeconfigs that were granted since the backup lose their rights")
                            .seen(lost)
                            .fix(
                                    "afterwards operators run `provision kubeconfig`, and others need `provision access grant` again"));
        }
        if (!Etcd.veterans(site).isEmpty()) {
            oldKeys().ifPresent(findings::add);
        }
        return findings;
    }

    private static String grants(Stream<String> bindings) {
        return bindings.distinct()
                .flatMap(binding -> Grant.nameIn(binding).map(name -> name + " (" + binding + ")").stream())
                .sorted()
                .collect(Collectors.joining("\n"));
    }

    private Optional<Finding> oldKeys() {
        Trust saved = backup.get().trust();
        Trust now = present.get().trust();
        Map<Rotation.Kind, Function<Trust, Object>> keys = new EnumMap<>(Map.of(
                Rotation.Kind.CA, trust -> trust.cluster().fingerprint(),
                Rotation.Kind.SERVICE_ACCOUNT, Trust::signingKey,
                Rotation.Kind.ENCRYPTION, trust -> EncryptionKeys.in(trust.encryptionConfig())));
        keys.values().removeIf(key -> key.apply(saved).equals(key.apply(now)));
        return Optional.of(keys.keySet())
                .filter(kinds -> !kinds.isEmpty())
                .map(kinds -> Finding.warning(ID, "the backup brings back keys that the hosts no longer use")
                        .seen(kinds.stream().map(Rotation.Kind::word).collect(Collectors.joining(", ")))
                        .fix("if they were rotated away, run `provision rotate` for each after the restore"));
    }
}
