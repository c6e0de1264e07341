package provision.stages;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import provision.components.Issued;
import provision.components.etcd.Etcd;
import provision.diagnostic.Finding;
import provision.diagnostic.Secret;
import provision.host.FileState;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.kube.Layout;
import provision.pki.Authority;
import provision.pki.Credential;
import provision.plan.Change;
import provision.plan.Resource;
import provision.plan.TextFile;

/**
 * A certificate and its key. They are kept for as long as issuer, names, key and remaining life are right.
 *
 * @param renew whether the certificate is replaced however long it has left
 */
public record Certificate(Issued wanted, Clock clock, boolean renew) implements Resource {
    @Override
    public String name() {
        return Layout.certificate(wanted.name());
    }

    private String keyPath() {
        return Layout.key(wanted.name());
    }

    @Override
    public List<Probe<?>> probes() {
        return List.of(FileState.withContent(name()), FileState.withContent(keyPath()));
    }

    @Override
    public List<Change> compare(Observations seen) {
        Optional<Credential> held = content(seen, name())
                .flatMap(certificate -> content(seen, keyPath()).map(key -> new Credential(certificate.reveal(), key)));
        Optional<String> objection = held.flatMap(old -> wanted.authority().objection(old, wanted.identity(), clock));
        if (held.filter(old -> wanted.authority().disowns(old.certificate())).isPresent()) {
            return List.of(newPair().because(objection.orElseThrow()));
        }
        Credential credential = held.map(old ->
                        objection.isEmpty() && !renew ? old : wanted.authority().renew(old, wanted.identity(), clock))
                .orElseGet(() -> wanted.authority().issue(wanted.identity(), clock));
        Optional<String> reason =
                renew ? Authority.expiry(credential.certificate()).map(end -> "valid until " + end) : objection;
        List<Change> changes =
                new ArrayList<>(TextFile.secret(keyPath(), credential.key()).compare(seen));
        TextFile.of(name(), shown(credential)).compare(seen).stream()
                .map(change -> reason.map(change::because).orElse(change))
                .forEach(changes::add);
        return changes;
    }

    /** Under a new CA the key goes too: a server shows its certificate to anyone, so a stolen key would be good again. */
    private Change newPair() {
        Credential pair = wanted.authority().issue(wanted.identity(), clock);
        String copy = wanted.name().startsWith("etcd/")
                ? Etcd.KEYS + keyPath().substring(keyPath().lastIndexOf('/'))
                : "";
        return Change.of(
                        "update " + name() + " and its key",
                        Script.of(
                                "replace-pair",
                                name(),
                                shown(pair),
                                keyPath(),
                                TextFile.sha256(pair.key().reveal()),
                                copy))
                .writing(name(), "")
                .reading(pair.key().reveal());
    }

    private String shown(Credential credential) {
        return wanted.identity().server()
                ? wanted.authority().chain(credential.certificate())
                : credential.certificate();
    }

    @Override
    public List<Finding> drift(Observations seen) {
        List<Finding> drift = Resource.super.drift(seen);
        Instant now = clock.instant();
        return content(seen, name())
                .flatMap(certificate -> Authority.expiry(certificate.reveal()))
                .filter(end -> !drift.isEmpty() && end.isBefore(now.plus(Authority.NOTICE)))
                .map(end -> List.of(Finding.error(
                                "certificate-expiry",
                                name() + (end.isAfter(now) ? " is about to expire" : " has expired"))
                        .seen("it ends at " + end
                                + (end.isAfter(now)
                                        ? ", in " + Duration.between(now, end).toDays() + " days"
                                        : ""))
                        .fix("`up` renews it, and restarts the service that uses it")))
                .orElse(drift);
    }

    private static Optional<Secret> content(Observations seen, String path) {
        return seen.known(FileState.withContent(path), path).map(FileState::content);
    }
}
