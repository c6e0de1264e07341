package provision.stages;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import provision.cluster.Role;
import provision.components.etcd.Etcd;
import provision.components.etcd.EtcdHealth;
import provision.components.etcd.EtcdReconfiguration;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.EtcdRoll;
import provision.kube.Etcdctl;
import provision.plan.ActionContext;
import provision.plan.Change;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Site;

/** Gives the space of etcd's history back. A member answers nothing while its database is written anew, so they take turns. */
public record Defragmentation(Site site, ActionContext context) {
    public static final String DESCRIPTION =
            "compact etcd's history, and defragment its members one at a time, the leader last";
    private static final Duration LIMIT = Duration.ofMinutes(30);

    /** Those within the limit, in the order of their turns. */
    public static List<Machine> members(Site site, EtcdRoll roll) {
        return site.targeted().stream()
                .filter(host -> host.is(Role.ETCD)
                        && roll.at(host.accessIp())
                                .filter(EtcdRoll.Member::hasVoted)
                                .isPresent())
                .sorted(Comparator.comparing(
                        host -> roll.at(host.accessIp()).orElseThrow().leader()))
                .toList();
    }

    /** Whether the disk holds the second database that the member writes. */
    public static Expectation room(Machine host) {
        return Expectation.on(
                "room for a second database",
                Probe.text(Script.of("etcd-defrag", "room", Etcd.dataDir(host))),
                answer -> answer.known("etcd's size").filter(lack -> !lack.equals("0")).stream()
                        .map(lack -> Finding.error(
                                        "disk-full", "etcd's disk has no room for the new database beside the old one")
                                .on(host.name())
                                .seen(Etcd.dataDir(host) + " needs " + lack + " MiB more")
                                .fix("free that much; snapshots in " + Snapshots.FOLDER + " may be on the same disk"))
                        .toList());
    }

    /** Returns each member's size before and after, a line each. */
    public String run() throws InterruptedException {
        Machine asked = Etcd.veterans(site).stream()
                .filter(host -> site.targets().contains(host.name()))
                .findFirst()
                .orElseThrow(() -> new Failure(Finding.error("probe-failed", "no etcd member can be asked")
                        .seen("none is among the chosen hosts")
                        .fix("widen --limit")));
        List<Machine> members = members(site, new EtcdReconfiguration(site, asked, context).roll());
        context.apply(
                asked,
                Change.of("compact etcd's history", Script.of("etcd-defrag", "compact"))
                        .within(LIMIT));
        List<String> sizes = new ArrayList<>();
        for (Machine member : members) {
            long before = size(member);
            context.await(member, room(member));
            new EtcdReconfiguration(site, member, context).yieldLeadership();
            context.await(member, EtcdHealth.quorumWithout(site, member));
            context.apply(
                    member,
                    Change.of("defragment etcd", Script.of("etcd-defrag", "defrag"))
                            .within(LIMIT));
            context.await(member, EtcdHealth.voting());
            sizes.add(member.name() + ": " + before + " MiB, now " + size(member) + " MiB");
        }
        disarm(asked);
        context.await(asked, EtcdHealth.serving());
        return String.join("\n", sizes);
    }

    private long size(Machine member) {
        return context.ask(member, Etcdctl.OWN)
                        .known("etcd's size")
                        .orElseThrow()
                        .bytes()
                >> 20;
    }

    private void disarm(Machine asked) throws InterruptedException {
        EtcdRoll roll = new EtcdReconfiguration(site, asked, context).roll();
        if (!roll.alarms().equals(Set.of("NOSPACE"))) {
            return;
        }
        EtcdAlarms alarms = new EtcdAlarms(site, asked);
        String full = roll.members().stream()
                .filter(member -> member.up() && !alarms.hasRoom(member, context))
                .map(member -> member.title() + " has "
                        + (member.status().orElseThrow().bytes() >> 20) + " MiB")
                .collect(Collectors.joining("\n"));
        if (!full.isEmpty()) {
            throw new Failure(
                    Finding.error("etcd-still-full", "etcd is still at its quota, so its alarm stays")
                            .seen(full)
                            .fix(
                                    "delete objects, which a full etcd allows, and run this again for every member; or raise quota-backend-bytes in etcd_extra_args, and run `up`"));
        }
        context.apply(asked, EtcdAlarms.DISARM);
        context.report(
                Finding.info("etcd-alarm", "every etcd member has room again, and the NOSPACE alarm was disarmed")
                        .seen(roll.summary())
                        .fix("find what filled the database"));
    }
}
