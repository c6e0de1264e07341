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
    private Etcdctl() {}

    /** A member's own view. An alarm, such as a full database, is among its errors. */
    public record Status(boolean hasLeader, boolean learner, List<String> errors) {}

    public static Probe<Status> status(String address) {
        return Probe.of(Script.of("etcdctl", address, "endpoint", "status"), text -> {
            JsonNode status = Documents.parse(text).at("/0/Status");
            return new Status(
                    !status.path("leader").asText("0").equals("0"),
                    status.path("isLearner").asBoolean(),
                    Documents.elements(status.path("errors"))
                            .map(JsonNode::asText)
                            .toList());
        });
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
