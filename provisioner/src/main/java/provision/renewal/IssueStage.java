package provision.renewal;

import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import provision.cluster.Role;
import provision.components.Identities;
import provision.components.Issued;
import provision.components.etcd.EtcdAccount;
import provision.diagnostic.Secret;
import provision.host.FileState;
import provision.host.Observations;
import provision.host.Probe;
import provision.kube.Layout;
import provision.pki.Authority;
import provision.pki.Credential;
import provision.plan.Change;
import provision.plan.Machine;
import provision.plan.Resource;
import provision.plan.Site;
import provision.plan.Stage;
import provision.plan.StageSpec;
import provision.plan.TextFile;
import provision.plan.Work;

/** Writes a host's new certificates. A sound key is kept, so a running daemon never reads a pair that does not match. */
final class IssueStage {
    static final Stage STAGE =
            StageSpec.of("certs", "Issues each daemon a new certificate", Role.ALL, IssueStage::work);

    private IssueStage() {}

    private static Work work(Site site, Machine host) {
        if (!Renewable.inService(host)) {
            return Work.skip("`up` has not set the host up");
        }
        Work work = Work.NONE.want(Identities.of(site, host).stream()
                .map(issued -> new Reissued(issued, site.clock()))
                .toList());
        return host.is(Role.ETCD) ? work.want(EtcdAccount.KEY_COPIES) : work;
    }

    /** A certificate that is replaced however long it has left. */
    private record Reissued(Issued wanted, Clock clock) implements Resource {
        @Override
        public String name() {
            return Layout.certificate(wanted.name());
        }

        @Override
        public List<Probe<?>> probes() {
            return List.of(FileState.withContent(name()), FileState.withContent(Layout.key(wanted.name())));
        }

        @Override
        public List<Change> compare(Observations seen) {
            String keyPath = Layout.key(wanted.name());
            Credential held = new Credential(content(seen, name()).reveal(), content(seen, keyPath));
            Credential fresh = wanted.authority().renew(held, wanted.identity(), clock);
            Optional<String> until = Authority.expiry(fresh.certificate()).map(end -> "valid until " + end);
            List<Change> changes =
                    new ArrayList<>(TextFile.secret(keyPath, fresh.key()).compare(seen));
            TextFile.of(name(), fresh.certificate())
                    .compare(seen)
                    .forEach(change -> changes.add(until.map(change::because).orElse(change)));
            return changes;
        }

        private static Secret content(Observations seen, String path) {
            return seen.known(FileState.withContent(path), path)
                    .map(FileState::content)
                    .orElse(new Secret(""));
        }
    }
}
