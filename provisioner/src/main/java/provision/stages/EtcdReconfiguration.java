package provision.stages;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import provision.checks.EtcdHealth;
import provision.components.Etcd;
import provision.components.Ports;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.EtcdRoll;
import provision.plan.Change;
import provision.plan.Expectation;
import provision.plan.Hands;
import provision.plan.Machine;
import provision.plan.Site;

/**
 * Changes etcd's members, through the etcdctl of one host. etcd refuses a change for five seconds after any member has
 * connected, and may make one whose answer is lost, so each is tried until the list shows it.
 */
public record EtcdReconfiguration(Site site, Machine host, Hands hands) {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    /** A learner first copies the whole database. */
    static final Duration CATCHING_UP = Duration.ofMinutes(10);

    /** Waits for a quorum, and returns its list. */
    public EtcdRoll roll() throws InterruptedException {
        return await("etcd to have a quorum", PATIENCE, roll -> List.of());
    }

    /** Waits until the list gives the judge no cause for complaint, and returns it. */
    EtcdRoll await(String what, Duration patience, Function<EtcdRoll, List<Finding>> judge)
            throws InterruptedException {
        Probe<EtcdRoll> probe = Etcd.roll(site);
        AtomicReference<Observation<EtcdRoll>> last = new AtomicReference<>(Observation.unknown("no answer"));
        hands.await(
                host,
                Expectation.of(what, List.of(probe), seen -> {
                            last.set(seen.get(probe));
                            return last.get()
                                    .value()
                                    .map(judge)
                                    .orElseGet(() -> List.of(EtcdHealth.noQuorum(last.get().reason())));
                        })
                        .within(patience));
        // The wait also ends when its finding is waived.
        return last.get()
                .value()
                .orElseThrow(() -> new Failure(EtcdHealth.noQuorum(last.get().reason())));
    }

    /** Ends early, and says so, when another learner has taken the only place. */
    boolean addLearner(Machine learner) throws InterruptedException {
        String address = learner.accessIp();
        return change(
                        "add " + learner.name() + " to etcd as a learner",
                        PATIENCE,
                        roll -> roll.members().stream().anyMatch(EtcdRoll.Member::learner)
                                || roll.at(address).isPresent(),
                        roll -> toVoter(
                                roll.voters(),
                                "member",
                                "add",
                                learner.node().nodeName(),
                                "--learner",
                                "--peer-urls=" + Etcd.peerUrl(learner)))
                .at(address)
                .isPresent();
    }

    /** etcd would promote a learner that has died since it caught up, and then count on its vote. */
    void promote(EtcdRoll.Member learner) throws InterruptedException {
        change(
                "promote " + learner.title() + " to a voting member of etcd",
                CATCHING_UP,
                roll -> roll.voters().stream().anyMatch(voter -> voter.id().equals(learner.id())),
                roll -> {
                    if (roll.at(learner.address()).filter(EtcdRoll.Member::up).isEmpty()) {
                        throw new Failure(Finding.error("etcd-join", "the learner is down, so it was not given a vote")
                                .seen(roll.summary())
                                .fix("run the same command again, which starts it or says why it does not stay up"));
                    }
                    return toVoter(roll.voters(), "member", "promote", learner.id());
                });
    }

    /** Hands leadership over first, which spares the others an election. */
    public void remove(EtcdRoll.Member member) throws InterruptedException {
        change(
                "move etcd's leadership away from " + member.title(),
                PATIENCE,
                roll -> roll.members().stream().noneMatch(each -> each.leader() && each.id().equals(member.id())),
                roll -> Script.of(
                        "etcdctl",
                        member.address(),
                        "move-leader",
                        firstUp(survivors(roll, member)).id()));
        change(
                "remove " + member.title() + " from etcd",
                PATIENCE,
                roll -> roll.members().stream().noneMatch(each -> each.id().equals(member.id())),
                roll -> toVoter(survivors(roll, member), "member", "remove", member.id()));
    }

    private static List<EtcdRoll.Member> survivors(EtcdRoll roll, EtcdRoll.Member member) {
        EtcdHealth.removal(roll, member).ifPresent(refusal -> {
            throw new Failure(refusal);
        });
        return roll.upBesides(member);
    }

    private EtcdRoll change(
            String description, Duration patience, Predicate<EtcdRoll> done, Function<EtcdRoll, Script> request)
            throws InterruptedException {
        Instant deadline = site.clock().instant().plus(patience);
        String refusal = "etcd agreed, and its list does not show it";
        for (EtcdRoll roll = roll(); ; roll = roll()) {
            if (done.test(roll)) {
                return roll;
            }
            if (site.clock().instant().isAfter(deadline)) {
                throw new Failure(Finding.error("etcd-members", "could not " + description)
                        .seen(refusal + "\n" + roll.summary())
                        .fix("the voting members must be up, and reach each other on TCP " + Ports.ETCD_PEER
                                + "; then run the same command again"));
            }
            Change change = Change.of(description, request.apply(roll));
            try {
                hands.apply(host, change);
            } catch (Failure refused) {
                refusal = refused.findings().get(0).evidence().lines().reduce("", (first, last) -> last);
                Thread.sleep(500);
            }
        }
    }

    private static Script toVoter(List<EtcdRoll.Member> voters, String... words) {
        return Script.of(
                "etcdctl",
                Stream.concat(Stream.of(firstUp(voters).address(), "--command-timeout=10s"), Stream.of(words))
                        .toList());
    }

    private static EtcdRoll.Member firstUp(List<EtcdRoll.Member> voters) {
        return voters.stream().filter(EtcdRoll.Member::up).findFirst().orElse(voters.get(0));
    }
}
