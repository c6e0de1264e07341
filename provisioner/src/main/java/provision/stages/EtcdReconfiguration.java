package provision.stages;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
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
    static final Duration PATIENCE = Duration.ofSeconds(60);
    /** A learner first copies the whole database. */
    static final Duration CATCHING_UP = Duration.ofMinutes(10);

    /** Waits for a quorum, and returns its list. */
    public EtcdRoll roll() throws InterruptedException {
        return await("etcd to have a quorum", PATIENCE, roll -> Optional.empty());
    }

    /** Waits until the list gives no cause for objection, and returns it. No waiver gets past that. */
    EtcdRoll await(String what, Duration patience, Function<EtcdRoll, Optional<Finding>> objection)
            throws InterruptedException {
        Probe<EtcdRoll> probe = Etcd.roll(site);
        AtomicReference<Observation<EtcdRoll>> last = new AtomicReference<>(Observation.unknown("no answer"));
        Function<Observation<EtcdRoll>, List<Finding>> judge = given -> given.value()
                .map(roll -> objection.apply(roll).stream().toList())
                .orElseGet(() -> List.of(EtcdHealth.noQuorum(given.reason())));
        hands.await(
                host,
                Expectation.of(what, List.of(probe), seen -> {
                            last.set(seen.get(probe));
                            return judge.apply(last.get());
                        })
                        .within(patience));
        Observation<EtcdRoll> answer = Objects.requireNonNull(last.get());
        List<Finding> waived = judge.apply(answer);
        if (!waived.isEmpty()) {
            throw new Failure(waived);
        }
        return answer.value().orElseThrow();
    }

    /** Ends early, and says so, when another learner has taken the only place. */
    boolean addLearner(Machine learner) throws InterruptedException {
        String address = learner.accessIp();
        return change(
                        "add " + learner.name() + " to etcd as a learner",
                        PATIENCE,
                        roll -> roll.members().stream().anyMatch(EtcdRoll.Member::learner)
                                || roll.at(address).isPresent(),
                        roll -> Optional.empty(),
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
                roll -> roll.at(learner.address()).filter(EtcdRoll.Member::up).isPresent()
                        ? Optional.empty()
                        : Optional.of(Finding.error("etcd-join", "the learner is down, so it was not given a vote")
                                .seen(roll.summary())
                                .fix("run the same command again, which starts it or says why it does not stay up")),
                roll -> toVoter(roll.voters(), "member", "promote", learner.id()));
    }

    /** Hands leadership over first, which spares the others an election. */
    public void remove(EtcdRoll.Member member) throws InterruptedException {
        change(
                "move etcd's leadership away from " + member.title(),
                PATIENCE,
                roll -> roll.members().stream()
                        .noneMatch(each -> each.leader() && each.id().equals(member.id())),
                roll -> EtcdHealth.removal(roll, member),
                roll -> Script.of(
                        "etcdctl",
                        member.address(),
                        "move-leader",
                        firstUp(roll.upBesides(member)).id()));
        change(
                "remove " + member.title() + " from etcd",
                PATIENCE,
                roll -> roll.members().stream().noneMatch(each -> each.id().equals(member.id())),
                roll -> EtcdHealth.removal(roll, member),
                roll -> toVoter(
                        member.learner() ? roll.voters() : roll.upBesides(member), "member", "remove", member.id()));
    }

    private EtcdRoll change(
            String description,
            Duration patience,
            Predicate<EtcdRoll> done,
            Function<EtcdRoll, Optional<Finding>> objection,
            Function<EtcdRoll, Script> request)
            throws InterruptedException {
        Instant deadline = site.clock().instant().plus(patience);
        String refusal = "etcd agreed, and its list does not show it";
        while (true) {
            EtcdRoll roll = await(
                    "the moment to " + description,
                    PATIENCE,
                    now -> done.test(now) ? Optional.empty() : objection.apply(now));
            if (done.test(roll)) {
                return roll;
            }
            if (site.clock().instant().isAfter(deadline)) {
                throw new Failure(Finding.error("etcd-members", "could not " + description)
                        .seen(refusal + "\n" + roll.summary())
                        .fix("the voting members must be up, and reach each other on TCP " + Ports.ETCD_PEER
                                + "; then run the same command again"));
            }
            try {
                hands.apply(host, Change.of(description, request.apply(roll)));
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
