package provision.kube;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.host.Fields;
import provision.host.Probe;
import provision.host.Script;

/**
 * etcd's members as the cluster itself lists them, each with its own answer. Only a quorum gives one.
 *
 * @param cluster etcd's own id of the cluster, in hexadecimal
 */
public record EtcdRoll(String cluster, List<Member> members) {
    /**
     * One member.
     *
     * @param id in hexadecimal, as etcdctl takes it
     * @param name empty until it has started for the first time
     * @param trouble why it does not serve; empty if it does
     * @param status empty if it gave none
     */
    public record Member(
            String id,
            String name,
            String peerUrl,
            boolean learner,
            boolean leader,
            String trouble,
            Optional<Etcdctl.Status> status) {
        public String address() {
            return addressOf(peerUrl);
        }

        public boolean up() {
            return trouble.isEmpty();
        }

        /** Whether the others count on what it has stored. */
        public boolean hasVoted() {
            return !learner && !name.isEmpty();
        }

        public boolean follows(Member other) {
            return up() && status.filter(own -> own.leader().equals(other.id)).isPresent();
        }

        /** What {@code remove-node} calls it. */
        public String title() {
            return name.isEmpty() ? address() : name;
        }

        public String summary() {
            return title() + " (" + (learner ? "learner " : "member ") + id + " at " + peerUrl + "): "
                    + (up() ? "healthy" : trouble);
        }
    }

    /** To be asked on a host that has etcdctl: its own member first, then those at these addresses. */
    public static Probe<EtcdRoll> probe(Collection<String> addresses) {
        List<String> order =
                Stream.concat(Stream.of("127.0.0.1"), addresses.stream()).toList();
        return Probe.of(Script.of("etcd-roll", order), EtcdRoll::parse).within(Duration.ofSeconds(60));
    }

    static EtcdRoll parse(String text) {
        Fields fields = Fields.parse(text, ' ');
        Map<String, String> answers = new HashMap<>();
        fields.all("status").stream()
                .map(line -> line.split(" ", 2))
                .forEach(words -> answers.put(words[0], words.length > 1 ? words[1] : "no answer"));
        JsonNode list = Documents.parse(fields.one("members"));
        List<Member> members = Documents.elements(list.path("members"))
                .map(listed -> member(listed, answers))
                .sorted(Comparator.comparing(Member::title))
                .toList();
        if (members.isEmpty()) {
            throw new IllegalArgumentException("etcd listed no members");
        }
        return new EtcdRoll(Etcdctl.hex(list.at("/header/cluster_id")), members);
    }

    private static Member member(JsonNode listed, Map<String, String> answers) {
        String id = Etcdctl.hex(listed.path("ID"));
        String url = listed.at("/peerURLs/0").asText();
        String answer = answers.getOrDefault(addressOf(url), "no answer");
        Optional<Etcdctl.Status> status =
                Optional.of(answer).filter(text -> text.startsWith("[{")).map(Etcdctl.Status::parse);
        String trouble = status.map(own -> !own.member().equals(id)
                        ? "another etcd member answers at its address"
                        : own.hasLeader() ? "" : "it has no leader")
                .orElse(answer.equals("null") ? "no answer" : answer);
        return new Member(
                id,
                listed.path("name").asText(),
                url,
                listed.path("isLearner").asBoolean(),
                trouble.isEmpty()
                        && status.filter(own -> own.leader().equals(id)).isPresent(),
                trouble,
                status);
    }

    private static String addressOf(String url) {
        return url.replaceFirst(".*//", "").replaceFirst(":\\d*$", "");
    }

    public Optional<Member> at(String address) {
        return members.stream()
                .filter(member -> member.address().equals(address))
                .findFirst();
    }

    public Optional<Member> named(String name) {
        return members.stream().filter(member -> member.title().equals(name)).findFirst();
    }

    public List<Member> voters() {
        return members.stream().filter(member -> !member.learner()).toList();
    }

    /** The voters that serve, apart from this one. */
    public List<Member> upBesides(Member member) {
        return voters().stream()
                .filter(other -> other.up() && !other.id().equals(member.id()))
                .toList();
    }

    public Optional<Member> leader() {
        return members.stream().filter(Member::leader).findFirst();
    }

    /** The alarms that any member reports. They hold for the whole cluster. */
    public Set<String> alarms() {
        return members.stream()
                .flatMap(member -> member.status().stream())
                .flatMap(status -> status.alarms().stream())
                .collect(Collectors.toSet());
    }

    /** A line for each member. */
    public String summary() {
        return members.stream().map(Member::summary).collect(Collectors.joining("\n"));
    }
}
