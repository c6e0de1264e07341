package provision.testing;

import java.util.ArrayList;
import java.util.List;
import provision.host.Probe;
import provision.kube.EtcdRoll;

/** What etcd-roll.sh prints for node1, node2 and so on, at the addresses of {@link Sites}. */
public final class Rolls {
    private Rolls() {}

    /** @param states for each host: up, down, learner, unstarted (a voter that never ran), or none */
    public static String of(String... states) {
        List<String> members = new ArrayList<>();
        StringBuilder answers = new StringBuilder();
        for (int i = 0; i < states.length; i++) {
            String state = states[i];
            if (state.equals("none")) {
                continue;
            }
            // Beyond a signed long, as half of all ids are.
            String id = "1027665774393297543" + i;
            String address = "198.51.100." + (11 + i);
            members.add("{\"ID\":%s,%s\"peerURLs\":[\"https://%s:2380\"]%s}"
                    .formatted(
                            id,
                            state.equals("unstarted") ? "" : "\"name\":\"node" + (i + 1) + "\",",
                            address,
                            state.equals("learner") ? ",\"isLearner\":true" : ""));
            answers.append("status " + address + " ")
                    .append(
                            state.equals("up") || state.equals("learner")
                                    ? "[{\"Status\":{\"header\":{\"member_id\":" + id + "},\"leader\":1}}]"
                                    : "nothing accepts connections on " + address + ":2379")
                    .append('\n');
        }
        return "members {\"header\":{},\"members\":[" + String.join(",", members) + "]}\n" + answers;
    }

    public static EtcdRoll parsed(String... states) {
        Probe<EtcdRoll> probe = EtcdRoll.probe(List.of());
        return Recorded.answers()
                .present("etcd-roll.sh", of(states))
                .to(List.of(probe))
                .known(probe, "etcd")
                .orElseThrow();
    }
}
