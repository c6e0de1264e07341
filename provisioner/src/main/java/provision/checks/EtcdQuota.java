package provision.checks;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.cluster.Component;
import provision.cluster.Flag;
import provision.cluster.Role;
import provision.components.DaemonSettings;
import provision.components.Flags;
import provision.components.etcd.Etcd;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Documents;
import provision.plan.Check;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Site;

/** Refuses a quota that would stop etcd's writes, and warns while it still takes them. It holds its quota against the file's size, free pages included. */
public final class EtcdQuota implements Check {
    public static final String FLAG = "quota-backend-bytes";
    private static final long DEFAULT = 2L << 30;
    private static final double WARNING = 0.8;

    /** More than etcd's largest request. */
    public static final long ROOM = 2L << 20;

    private static final Probe<JsonNode> STATUS = Probe.of(
            Script.of("etcdctl", "127.0.0.1", "endpoint", "status"),
            text -> Documents.parse(text).at("/0/Status"));

    @Override
    public List<Probe<?>> probes(Site site, Machine host) {
        return host.is(Role.ETCD) ? DaemonSettings.probes(host, Etcd.DAEMON) : List.of();
    }

    @Override
    public List<Round> rounds() {
        return List.of((site, seen) -> site.targeted().stream()
                .filter(host -> lowered(host, host.answers(seen)))
                .collect(Collectors.toMap(Machine::name, host -> List.<Probe<?>>of(STATUS))));
    }

    private static boolean lowered(Machine host, Observations seen) {
        return host.is(Role.ETCD)
                && DaemonSettings.probes(host, Etcd.DAEMON).stream()
                        .noneMatch(probe -> seen.get(probe).isUnknown())
                && of(Etcd.DAEMON.given(host.node(), FLAG))
                        < of(DaemonSettings.held(host, Etcd.DAEMON, seen).flatMap(held -> held.get(FLAG)));
    }

    @Override
    public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
        return site.targeted().stream()
                .filter(host -> lowered(host, host.answers(seen)))
                .flatMap(host -> {
                    long quota = of(Etcd.DAEMON.given(host.node(), FLAG));
                    long size = host.answers(seen)
                            .get(STATUS)
                            .ignoringUnknown()
                            .map(member -> member.path("dbSize").asLong())
                            .orElse(0L);
                    return quota >= size + ROOM
                            ? Stream.empty()
                            : Stream.of(
                                    Finding.error("etcd-quota", "with this quota etcd would take no more writes")
                                            .on(host.name())
                                            .seen("--" + FLAG + " is " + quota + " bytes; the database has " + size
                                                    + ", and needs " + (ROOM >> 20) + " MiB beyond that for one write")
                                            .from(Flags.last(host.node().extraFlags(Component.ETCD), FLAG)
                                                    .map(Flag::origin)
                                                    .orElse(null))
                                            .fix(
                                                    "give it in bytes, such as 8589934592 for 8 GiB; without the flag it is 2 GiB"));
                })
                .toList();
    }

    /** In bytes, given the flag's value. To etcd 0 means the default, and less means no quota. */
    public static long of(Optional<String> flag) {
        return flag.filter(value -> value.matches("-?[1-9]\\d{0,17}"))
                .map(Long::parseLong)
                .map(bytes -> bytes < 0 ? Long.MAX_VALUE : bytes)
                .orElse(DEFAULT);
    }

    public static Expectation hasRoom(Site site, Machine host) {
        long quota = of(Etcd.DAEMON.flag(site, host, FLAG));

        return Expectation.on(
                "etcd to have room",
                STATUS,
                answer -> answer.ignoringUnknown().stream()
                        .filter(member -> member.path("dbSize").asLong() >= WARNING * quota)
                        .map(member -> nearlyFull(
                                member.path("dbSize").asLong(),
                                member.path("dbSizeInUse").asLong(),
                                quota))
                        .toList());
    }

    private static Finding nearlyFull(long size, long used, long quota) {
        return Finding.warning(
                        "etcd-quota",
                        "etcd's database is at " + 100 * size / quota + "% of its quota, where it stops taking writes")
                .seen("the file has " + (size >> 20) + " MiB, of which " + (used >> 20)
                        + " MiB are in use; the quota is " + (quota >> 20) + " MiB")
                .fix((used < WARNING * quota
                                ? "run `provision defrag`, which gives the free part back"
                                : "run `provision defrag`, which drops the history; if that is too little, delete objects first")
                        + "; or raise quota-backend-bytes in etcd_extra_args, and run `up`");
    }
}
