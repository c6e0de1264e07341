package provision.backup;

import java.util.List;
import java.util.function.LongSupplier;
import provision.cluster.Role;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/** Beside its present data, each member has room for the snapshot and for the database that is made of it. */
record RoomToUnpack(LongSupplier snapshotBytes) implements Check {
    /** etcd allots its log in files of 64 MB, one ahead. */
    private static final long LOG_MIB = 192;

    @Override
    public List<Probe<?>> probes(Site site, Machine host) {
        return host.is(Role.ETCD) ? List.of(freeKib(host)) : List.of();
    }

    private static Probe<Long> freeKib(Machine host) {
        return Probe.of(Script.of("restore-room", host.node().etcdDataDir()), text -> Long.parseLong(text.strip()));
    }

    @Override
    public List<Finding> judge(Site site, Machine host, Observations seen) {
        if (!host.is(Role.ETCD)) {
            return List.of();
        }
        long need = ((2 * snapshotBytes.getAsLong()) >> 20) + LOG_MIB;
        String folder = host.node().etcdDataDir();
        Observation<Long> free = seen.get(freeKib(host));
        if (free.isUnknown()) {
            return List.of(Finding.unknown("restore-space", "could not find out the free space for the snapshot")
                    .seen(free.reason())
                    .fix("check that " + folder + " has " + need + " MiB free"));
        }
        return free.ignoringUnknown().map(kib -> kib >> 10).filter(mib -> mib < need).stream()
                .map(mib -> Finding.error("restore-space", "there is no room to unpack the snapshot")
                        .seen(folder + " has " + mib + " MiB free, and needs " + need)
                        .fix("free some there; the before-restore folders of earlier restores can move elsewhere"))
                .toList();
    }
}
