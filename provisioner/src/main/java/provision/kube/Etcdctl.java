package provision.kube;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import provision.host.Probe;
import provision.host.Script;

/** Questions for an etcd member, asked from an etcd host. */
public final class Etcdctl {
    /** That of the member on the host at hand. */
    public static final Probe<Status> OWN = status("127.0.0.1");

    private Etcdctl() {}

    public static final Set<String> ALARMS = Set.of("NOSPACE", "CORRUPT");

    /**
     * A member's own view. Ids are in hexadecimal.
     *
     * @param leader "0" while it knows of none
     * @param errors an alarm, such as a full database, is among them
     * @param committed the last entry of the log that it knows a majority to have
     * @param applied the last entry that is in its database
     */
    public record Status(
            String cluster,
            String member,
            String leader,
            boolean learner,
            List<String> errors,
            long revision,
            long committed,
            long applied,
            long bytes) {
        static Status parse(String text) {
            JsonNode status = Documents.parse(text).at("/0/Status");
            return new Status(
                    hex(status.at("/header/cluster_id")),
                    hex(status.at("/header/member_id")),
                    hex(status.path("leader")),
                    status.path("isLearner").asBoolean(),
                    Documents.elements(status.path("errors"))
                            .map(JsonNode::asText)
                            .toList(),
                    status.at("/header/revision").asLong(),
                    status.path("raftIndex").asLong(),
                    status.path("raftAppliedIndex").asLong(),
                    status.path("dbSize").asLong());
        }

        public boolean hasLeader() {
            return !leader.equals("0");
        }

        public Set<String> alarms() {
            return ALARMS.stream()
                    .filter(alarm -> errors.stream().anyMatch(error -> error.contains(alarm)))
                    .collect(Collectors.toSet());
        }
    }

    public static Probe<Status> status(String address) {
        return Probe.of(Script.of("etcdctl", address, "endpoint", "status"), Status::parse);
    }

    /** Ids are unsigned 64-bit numbers. */
    static String hex(JsonNode id) {
        return id.bigIntegerValue().toString(16);
    }

    /** The peer URLs of all members. */
    public static Probe<Set<String>> members(String address) {
        return Probe.of(
                Script.of("etcdctl", address, "member", "list"),
                text -> Documents.elements(Documents.parse(text).path("members"))
                        .flatMap(member -> Documents.elements(member.path("peerURLs")))
                        .map(JsonNode::asText)
                        .collect(Collectors.toCollection(TreeSet::new)));
    }
}
