package provision.backup;

import java.util.Optional;
import provision.cluster.Component;
import provision.diagnostic.Finding;
import provision.kube.Version;
import provision.plan.Machine;
import provision.plan.Site;

/** The program that unpacks a snapshot: etcdctl, which every member has, until etcd 3.6 left that to etcdutl. */
final class SnapshotTool {
    static final String ETCDUTL = "etcdutl";
    private static final String ETCDCTL = "etcdctl";

    private SnapshotTool() {}

    static Optional<String> of(Site site, Machine host) {
        Optional<Version> etcd = site.version(Component.ETCD.binary(), host);
        Optional<Version> etcdctl = site.version(ETCDCTL, host);
        if (etcdctl.or(() -> etcd).filter(version -> version.atLeast(3, 6)).isEmpty()
                && etcd.filter(version -> version.atLeast(3, 6)).isEmpty()) {
            return Optional.of(ETCDCTL);
        }
        boolean unlike = site.version(ETCDUTL, host)
                .flatMap(version -> etcd.filter(other -> !other.sameMinor(version)))
                .isPresent();
        return site.binary(ETCDUTL, host).filter(found -> !unlike).map(found -> ETCDUTL);
    }

    static Finding missing(Site site, Machine host) {
        return Finding.error(
                        "restore-tool", "from 3.6 only etcdutl unpacks a snapshot, and none of etcd's version is here")
                .seen(site.version(ETCDUTL, host)
                        .map(version -> "the one at hand is " + version)
                        .orElse(site.artifacts().searched(ETCDUTL, host.facts().arch())))
                .fix("it is in etcd's release archive: put it in artifacts_dir, or name it under `artifacts`");
    }
}
