package provision.plan;

import java.util.List;
import provision.host.FileState;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.ServiceSpec;

/** A service's secrets. With the last of them the file is emptied and not deleted, so that a rollback can bring it back. */
record SecretsFile(ServiceSpec service) implements Resource {
    @Override
    public String name() {
        return service.secretsPath();
    }

    @Override
    public List<Probe<?>> probes() {
        return List.of(FileState.withContent(name()));
    }

    @Override
    public List<Change> compare(Observations seen) {
        return service.secrets().isEmpty()
                        && seen.known(FileState.withContent(name()), name()).isEmpty()
                ? List.of()
                : TextFile.secret(name(), service.secrets().render()).compare(seen);
    }
}
