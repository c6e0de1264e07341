package provision.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;

class PilotsTest {
    private final Pilots pilots = new Pilots();
    private final List<String> made = new CopyOnWriteArrayList<>();

    /** Returns once the host waits for its pilot, or has ended. */
    private FutureTask<Void> arrive(String change, String host) {
        FutureTask<Void> task = new FutureTask<>(() -> {
            pilots.leadOrFollow(change, host, () -> made.add(host));
            return null;
        });
        Thread thread = new Thread(task);
        thread.start();
        while (thread.isAlive() && thread.getState() != Thread.State.WAITING) {
            Thread.onSpinWait();
        }
        return task;
    }

    @Test
    void theOthersWaitUntilTheFirstHasPassed() throws Exception {
        List<FutureTask<Void>> followers = new ArrayList<>();
        pilots.leadOrFollow("replace it", "a", () -> {
            followers.add(arrive("replace it", "b"));
            followers.add(arrive("replace it", "c"));
            assertThat(made).isEmpty();
        });

        for (FutureTask<Void> follower : followers) {
            follower.get();
        }
        assertThat(made).containsExactlyInAnyOrder("b", "c");
    }

    @Test
    void aFailureOnTheFirstKeepsThatChangeFromTheOthers() throws Exception {
        Failure failure = new Failure(Finding.error("api-proxy", "it does not start"));
        assertThatThrownBy(() -> pilots.leadOrFollow("replace it", "a", () -> {
                    throw failure;
                }))
                .isSameAs(failure);

        assertThatThrownBy(() -> pilots.leadOrFollow("replace it", "b", () -> made.add("b")))
                .isInstanceOfSatisfying(
                        Failure.class,
                        halted -> assertThat(halted.findings().get(0).evidence())
                                .isEqualTo("a was the first to replace it"));
        arrive("do something else", "c").get();
        assertThat(made).containsExactly("c");
    }

    @Test
    void aFirstHostThatIsStoppedStopsTheOthersWithoutAFinding() {
        assertThatThrownBy(() -> pilots.leadOrFollow("replace it", "a", () -> {
                    throw new InterruptedException();
                }))
                .isInstanceOf(InterruptedException.class);

        assertThatThrownBy(() -> pilots.leadOrFollow("replace it", "b", () -> made.add("b")))
                .isInstanceOf(Brake.Stopped.class);
        assertThat(made).isEmpty();
    }
}
