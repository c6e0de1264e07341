package provision.checks;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;
import provision.components.etcd.Etcd;
import provision.diagnostic.Finding;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Documents;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Site;

/** Warns while etcd still takes writes. It holds its quota against the file's size, free pages included. */
public final class EtcdQuota {
    public static final String FLAG = "quota-backend-bytes";
    private static final long DEFAULT = 2L << 30;
    private static final double WARNING = 0.8;

    private EtcdQuota() {}

    /** In bytes, given the flag's value. To etcd 0 means the default, and less means no quota. */
    public static long of(Optional<String> flag) {
        return flag.filter(value -> value.matches("-?[1-9]\\d{0,17}"))
                .map(Long::parseLong)
                .map(bytes -> bytes < 0 ? Long.MAX_VALUE : bytes)
                .orElse(DEFAULT);
    }

    public static Expectation hasRoom(Site site, Machine host) {
        long quota = of(Etcd.DAEMON.flag(site, host, FLAG));
        Probe<JsonNode> status = Probe.of(
                Script.of("etcdctl", "127.0.0.1", "endpoint", "status"),
                text -> Documents.parse(text).at("/0/Status"));
        return Expectation.on(
                "etcd to have room",
                status,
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
                                ? "run `etcdctl defrag` on one member at a time, which gives the free part back"
                                : "delete objects that are not needed, then run `etcdctl defrag` on one member at a time")
                        + "; or raise quota-backend-bytes in etcd_extra_args, and run `up`");
    }
}
