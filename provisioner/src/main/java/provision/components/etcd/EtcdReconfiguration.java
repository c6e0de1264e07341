package provision.components.etcd;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.EtcdRoll;
import provision.plan.ActionContext;
import provision.plan.Change;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Site;

/**
 * Changes etcd's members, through the etcdctl of one host. etcd refuses a change for five seconds after any member has
 * connected, and may make one whose answer is lost, so each is tried until the list shows it.
 */
public record EtcdReconfiguration(Site site, Machine host, ActionContext context) {
    public static final Duration PATIENCE = Duration.ofSeconds(60);
    /** A healed path takes the members some seconds to find again. */
    private static final Duration PROOF = Duration.ofSeconds(40);

    /** A learner first copies the whole database. */
    public static final Duration CATCHING_UP = Duration.ofMinutes(10);

    /** Waits for a quorum, and returns its list. */
    public EtcdRoll roll() throws InterruptedException {
        return await("etcd to have a quorum", PATIENCE, roll -> Optional.empty());
    }

    /** Waits until the list gives no cause for objection, and returns it. No waiver gets past that. */
    public EtcdRoll await(String what, Duration patience, Function<EtcdRoll, Optional<Finding>> objection)
            throws InterruptedException {
        Probe<EtcdRoll> probe = Etcd.roll(site);
        AtomicReference<Observation<EtcdRoll>> last = new AtomicReference<>(Observation.unknown("no answer"));
        Function<Observation<EtcdRoll>, List<Finding>> judge = given ->
                given.fold(roll -> objection.apply(roll).stream().toList(), why -> List.of(EtcdHealth.noQuorum(why)));
        context.await(
                host,
                Expectation.on(what, probe, answer -> {
                            last.set(answer);
                            return judge.apply(last.get());
                        })
                        .within(patience));
        Observation<EtcdRoll> answer = Objects.requireNonNull(last.get());
        List<Finding> waived = judge.apply(answer);
        if (!waived.isEmpty()) {
            throw new Failure(waived);
        }
        return answer.known("etcd's members").orElseThrow();
    }

    /** Ends early, and says so, when another learner has taken the only place. */
    public boolean addLearner(Machine learner) throws InterruptedException {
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
    public void promote(EtcdRoll.Member learner) throws InterruptedException {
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

    /** For a member that is about to restart. Once another leads, the gate can see who follows that one. */
    public void yieldLeadership() throws InterruptedException {
        Probe<EtcdRoll> probe = Etcd.roll(site);
        Optional<EtcdRoll> roll = context.ask(host, probe)
                .ignoringUnknown()
                .filter(list -> list.voters().size() > 2);
        Optional<EtcdRoll.Member> own =
                roll.flatMap(list -> list.at(host.accessIp())).filter(EtcdRoll.Member::leader);
        if (own.isPresent() && !roll.orElseThrow().upBesides(own.get()).isEmpty()) {
            handOver(own.get(), list -> Optional.empty());
        }
    }

    private EtcdRoll handOver(EtcdRoll.Member member, Function<EtcdRoll, Optional<Finding>> objection)
            throws InterruptedException {
        return change(
                "move etcd's leadership away from " + member.title(),
                PATIENCE,
                roll -> roll.leader()
                        .filter(leader -> !leader.id().equals(member.id()))
                        .isPresent(),
                objection,
                roll -> {
                    List<EtcdRoll.Member> others = roll.upBesides(member);
                    return Script.of(
                            "etcdctl",
                            member.address(),
                            "move-leader",
                            firstUp(others.isEmpty() ? roll.voters() : others).id());
                });
    }

    /**
     * Shows that the others can go on without a member: one of them leads, and each that serves applies a new entry.
     * Only the leadership has changed if they cannot.
     */
    public void doWithout(EtcdRoll.Member member) throws InterruptedException {
        EtcdRoll before = roll();
        if (member.learner()
                || before.voters().stream().noneMatch(voter -> voter.id().equals(member.id()))) {
            return;
        }
        EtcdRoll led = handOver(member, roll -> EtcdHealth.removal(roll, member));
        EtcdRoll.Member leader = led.leader().orElseThrow();
        long last = leader.status().orElseThrow().committed();
        Set<String> staying =
                before.upBesides(member).stream().map(EtcdRoll.Member::id).collect(Collectors.toSet());
        // Deleting a key that does not exist makes an entry, changes nothing, and is allowed in a full database.
        change(
                "write an entry to etcd's log",
                PATIENCE,
                roll -> roll.members().stream()
                        .flatMap(each -> each.status().stream())
                        .anyMatch(status -> status.committed() > last),
                roll -> Optional.empty(),
                roll -> toVoter(List.of(leader), "del", "/provision/no-such-key"));
        await(
                "every etcd member that stays to apply a new entry",
                PROOF,
                roll -> EtcdHealth.removal(roll, member).isPresent()
                                || !behind(roll, member, staying, last).isEmpty()
                        ? Optional.of(Finding.error(
                                        "etcd-quorum",
                                        "the etcd members that would remain do not all follow a leader among them")
                                .seen(String.join("\n", behind(roll, member, staying, last)) + "\n" + roll.summary())
                                .fix("they must be up, and reach each other on TCP " + Etcd.PEER_PORT
                                        + "; no member was removed"))
                        : Optional.empty());
    }

    private static List<String> behind(EtcdRoll roll, EtcdRoll.Member leaving, Set<String> staying, long entry) {
        Optional<EtcdRoll.Member> leader =
                roll.leader().filter(each -> !each.id().equals(leaving.id()));
        return roll.members().stream()
                .filter(member -> staying.contains(member.id()))
                .filter(member -> leader.filter(member::follows).isEmpty()
                        || member.status()
                                .filter(status -> status.applied() > entry)
                                .isEmpty())
                .map(member -> member.title() + " has not applied a new entry under such a leader")
                .toList();
    }

    public void remove(EtcdRoll.Member member) throws InterruptedException {
        doWithout(member);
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
                        .fix("the voting members must be up, and reach each other on TCP " + Etcd.PEER_PORT
                                + "; then run the same command again"));
            }
            try {
                context.apply(host, Change.of(description, request.apply(roll)));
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
