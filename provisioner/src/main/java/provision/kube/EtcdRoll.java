package provision.kube;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.host.Fields;
import provision.host.Probe;
import provision.host.Script;

/** etcd's members as the cluster itself lists them, each with its own answer. Only a quorum gives one. */
public record EtcdRoll(List<Member> members) {
    /**
     * One member.
     *
     * @param id in hexadecimal, as etcdctl takes it
     * @param name empty until it has started for the first time
     * @param trouble why it does not serve; empty if it does
     */
    public record Member(String id, String name, String peerUrl, boolean learner, boolean leader, String trouble) {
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
        List<Member> members = Documents.elements(
                        Documents.parse(fields.one("members")).path("members"))
                .map(listed -> member(listed, answers))
                .sorted(Comparator.comparing(Member::title))
                .toList();
        if (members.isEmpty()) {
            throw new IllegalArgumentException("etcd listed no members");
        }
        return new EtcdRoll(members);
    }

    private static Member member(JsonNode listed, Map<String, String> answers) {
        String id = hex(listed.path("ID"));
        String url = listed.at("/peerURLs/0").asText();
        String answer = answers.getOrDefault(addressOf(url), "no answer");
        String trouble = answer;
        boolean leader = false;
        if (answer.startsWith("[{")) {
            JsonNode status = Documents.parse(answer).at("/0/Status");
            leader = hex(status.path("leader")).equals(id);
            if (!hex(status.at("/header/member_id")).equals(id)) {
                trouble = "another etcd member answers at its address";
            } else {
                trouble = hex(status.path("leader")).equals("0") ? "it has no leader" : "";
            }
        }
        return new Member(
                id,
                listed.path("name").asText(),
                url,
                listed.path("isLearner").asBoolean(),
                leader && trouble.isEmpty(),
                trouble);
    }

    /** Ids are unsigned 64-bit numbers. */
    private static String hex(JsonNode id) {
        return id.bigIntegerValue().toString(16);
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

    /** A line for each member. */
    public String summary() {
        return members.stream().map(Member::summary).collect(Collectors.joining("\n"));
    }
}
