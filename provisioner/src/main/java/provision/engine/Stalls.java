package provision.engine;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import provision.host.Observations;
import provision.host.Observer;
import provision.host.Probe;
import provision.kube.Kubectl;
import provision.ssh.Output;

/**
 * Repeats requests to the API that may have gone to a silent etcd member. An apiserver has a connection to each member
 * for each kind of object, and learns that an idle one is dead only by losing a request on it. So the repeat goes to
 * the same apiserver, and only if that still reads from etcd: a cluster without a quorum is not waited for again.
 *
 * @param host the control-plane host whose apiserver is asked
 * @param members of etcd; with one, there is no other for a repeat to reach
 */
record Stalls(Observer host, int members) {
    static final Probe<String> WITNESS =
            Kubectl.run("get", "--request-timeout=2s", "--raw", "/api/v1/namespaces/default");

    private static final int REPEATS = 4;
    private static final int OUT_OF_TIME = 124;
    private static final List<String> SIGNS = List.of(
            "Client.Timeout exceeded",
            "context deadline exceeded",
            "Error from server (Timeout)",
            "code = Unavailable",
            "etcdserver: request timed out",
            "etcdserver: leader changed");

    Observations observe(List<? extends Probe<?>> questions) {
        Observations seen = host.observe(questions);
        for (int repeat = 0; repeat < REPEATS; repeat++) {
            List<? extends Probe<?>> open = stalled(questions, seen);
            if (open.isEmpty() || !worthRepeating()) {
                break;
            }
            seen = seen.and(host.observe(open));
        }
        return seen;
    }

    /** @param change must be harmless twice, since a request that timed out may still have been carried out */
    Output change(Supplier<Output> change) {
        Output output = change.get();
        for (int repeat = 0; repeat < REPEATS && stalled(output) && worthRepeating(); repeat++) {
            output = change.get();
        }
        return output;
    }

    private boolean worthRepeating() {
        return members > 1
                && IntStream.rangeClosed(0, members)
                        .anyMatch(turn ->
                                !host.observe(List.of(WITNESS)).get(WITNESS).isUnknown());
    }

    private static List<? extends Probe<?>> stalled(List<? extends Probe<?>> questions, Observations seen) {
        return questions.stream()
                .filter(probe ->
                        Stream.ofNullable(seen.outputs().get(probe.script())).anyMatch(Stalls::stalled))
                .toList();
    }

    /** A webhook that times out is described in the same words. */
    private static boolean stalled(Output output) {
        String complaint = output.complaint();
        return !output.ok()
                && !complaint.contains("failed calling webhook")
                && (output.status() == OUT_OF_TIME || SIGNS.stream().anyMatch(complaint::contains));
    }
}
