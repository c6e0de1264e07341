package provision.backup;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import provision.checks.EtcdSplit;
import provision.cluster.Role;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Documents;
import provision.kube.Version;
import provision.plan.Machine;
import provision.plan.Site;

/** An etcd member that can give a snapshot, with its own account of itself. */
record Donor(Machine host, JsonNode status) {
    static Probe<JsonNode> probe() {
        return Probe.of(
                Script.of("etcdctl", "127.0.0.1", "endpoint", "status"),
                text -> Documents.parse(text).requiredAt("/0/Status"));
    }

    /** The members that answer, the best first. Throws a failure if there are none. */
    static List<Donor> ranked(Site site, Function<Machine, Observation<JsonNode>> ask) {
        List<Donor> donors = new ArrayList<>();
        List<String> reasons = new ArrayList<>();
        for (Machine host : site.with(Role.ETCD)) {
            Observation<JsonNode> answer = ask.apply(host);
            // A full database (NOSPACE) is still sound, and all the more worth saving.
            Optional<JsonNode> sound = answer.ignoringUnknown()
                    .filter(status -> !status.path("errors").toString().contains("CORRUPT"))
                    .filter(status -> !status.path("isLearner").asBoolean());
            sound.ifPresentOrElse(
                    status -> donors.add(new Donor(host, status)),
                    () -> reasons.add(host.name() + ": "
                            + (answer.isUnknown() ? answer.reason() : "it is a learner, or has a corruption alarm")));
        }
        if (donors.isEmpty()) {
            throw new Failure(Finding.error("backup-source", "no etcd member can give a snapshot")
                    .seen(reasons.isEmpty() ? "no etcd host was reached" : String.join("\n", reasons))
                    .fix("start etcd on one of them: `status` says why it is down, and `up` starts a stopped one"));
        }
        donors.sort(Comparator.comparing(Donor::hasLeader)
                .thenComparing(Donor::isLeader)
                .thenComparingLong(Donor::revision)
                .reversed());
        return donors;
    }

    /** The donors by the etcd cluster that their data is of. There is one, unless etcd is split. */
    static List<List<Donor>> sides(List<Donor> ranked) {
        return List.copyOf(ranked.stream()
                .collect(Collectors.groupingBy(
                        donor -> donor.status.at("/header/cluster_id").asText(),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values());
    }

    /** The side to back up: one within the limit, and one that takes writes. Throws a failure if two do. */
    static List<Donor> chosen(Site site, List<Donor> ranked) {
        List<List<Donor>> within = sides(ranked).stream()
                .filter(side -> side.stream().anyMatch(donor -> site.targets().contains(donor.host.name())))
                .toList();
        List<List<Donor>> sides = within.isEmpty() ? sides(ranked) : within;
        if (sides.size() > 1 && sides.get(1).get(0).hasLeader()) {
            throw new Failure(Finding.error(EtcdSplit.ID, "etcd is split, and a backup holds only one side")
                    .seen(sides.stream()
                            .map(side -> "one etcd cluster: "
                                    + side.stream()
                                            .map(donor -> donor.host.name())
                                            .collect(Collectors.joining(", ")))
                            .collect(Collectors.joining("\n")))
                    .fix("take one backup of each, with --limit and one of its hosts"));
        }
        return sides.get(0);
    }

    boolean hasLeader() {
        return !status.path("leader").asText("0").equals("0");
    }

    private boolean isLeader() {
        return status.path("leader")
                .asText()
                .equals(status.at("/header/member_id").asText());
    }

    long revision() {
        return status.at("/header/revision").asLong();
    }

    long size() {
        return status.path("dbSize").asLong();
    }

    Version version() {
        return Version.find(status.path("version").asText())
                .orElseThrow(() -> new Failure(Finding.error("backup-source", "etcd does not say which version it is")
                        .on(host.name())
                        .seen(status.toString())
                        .fix("run a release of etcd, or a build that has its version set")));
    }
}
