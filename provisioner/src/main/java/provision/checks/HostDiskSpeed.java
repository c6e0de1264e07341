package provision.checks;

import java.util.List;
import provision.cluster.Role;
import provision.diagnostic.Finding;
import provision.host.Fields;
import provision.host.Script;
import provision.plan.Machine;
import provision.plan.Site;

/** etcd waits for its disk on every write. A member that already runs is not made to share it with a measurement. */
final class HostDiskSpeed extends HostReading {
    /** Twice what etcd asks for, since a short sample is rough. */
    private static final long SLOW_MICROSECONDS = 20_000;

    HostDiskSpeed() {
        super("etcd-disk-slow", "how fast the disk under etcd is");
    }

    @Override
    boolean concerns(Machine host) {
        return host.is(Role.ETCD) && !host.facts().served().contains("etcd");
    }

    @Override
    Script script(Site site, Machine host) {
        return Script.of("fsync", host.node().etcdDataDir(), Long.toString(SLOW_MICROSECONDS));
    }

    @Override
    List<Finding> assess(Site site, Machine host, Fields fields) {
        long best = fields.all("write").stream()
                .mapToLong(Long::parseLong)
                .min()
                .orElseThrow(() -> new IllegalArgumentException("no write was timed"));
        if (best <= SLOW_MICROSECONDS) {
            return List.of();
        }
        return List.of(Finding.warning(
                        "etcd-disk-slow",
                        "the disk under etcd is slow to sync, so requests will time out and leaders change")
                .seen("a synchronous write for " + host.node().etcdDataDir() + " took " + best / 1000
                        + " ms in the best of three rounds; etcd wants less than 10 ms")
                .from(host.node().origin("etcd_data_dir"))
                .fix("set etcd_data_dir to a folder on an SSD that nothing else keeps busy"));
    }
}
