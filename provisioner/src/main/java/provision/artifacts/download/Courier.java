package provision.artifacts.download;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import provision.artifacts.Progress;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;

/** Gets parcels into the store, several at once, and turns what went wrong into as few findings as will do. */
final class Courier {
    private static final int AT_ONCE_PER_SERVER = 3;

    private final Store store;
    private final Transfers transfers;
    private final Consumer<Progress> progress;

    Courier(Store store, Transfers transfers, Consumer<Progress> progress) {
        this.store = store;
        this.transfers = transfers;
        this.progress = progress;
    }

    /** Returns, for each parcel that failed, a finding without its siblings' evidence. */
    Map<Parcel, Finding> deliver(List<Parcel> parcels) throws InterruptedException {
        // A pool for each server, so that one that is silent does not hold up the others.
        Map<String, ExecutorService> pools = new HashMap<>();
        Map<Parcel, Future<Optional<Finding>>> pending = new LinkedHashMap<>();
        try {
            for (Parcel parcel : parcels) {
                ExecutorService pool = pools.computeIfAbsent(Fault.server(parcel.address()), server -> pool());
                pending.put(parcel, pool.submit(() -> deliver(parcel)));
            }
            Map<Parcel, Finding> failed = new LinkedHashMap<>();
            for (Map.Entry<Parcel, Future<Optional<Finding>>> each : pending.entrySet()) {
                each.getValue().get().ifPresent(finding -> failed.put(each.getKey(), finding));
            }
            return failed;
        } catch (ExecutionException e) {
            throw new IllegalStateException(e.getCause());
        } finally {
            pools.values().forEach(ExecutorService::shutdownNow);
        }
    }

    /** One finding for each headline, which names the server; under it each cause, with the files that it befell. */
    static List<Finding> merge(Map<Parcel, Finding> failed) {
        Map<String, Finding> first = new LinkedHashMap<>();
        Map<String, Map<String, List<String>>> causes = new HashMap<>();
        failed.forEach((parcel, finding) -> {
            first.putIfAbsent(finding.message(), finding);
            causes.computeIfAbsent(finding.message(), key -> new LinkedHashMap<>())
                    .computeIfAbsent(finding.evidence(), key -> new ArrayList<>())
                    .add(parcel.subject());
        });
        return first.values().stream()
                .map(finding -> finding.seen(causes.getOrDefault(finding.message(), Map.of()).entrySet().stream()
                        .map(cause -> cause.getKey() + "\n  needed for " + String.join(", ", cause.getValue()))
                        .collect(Collectors.joining("\n"))))
                .toList();
    }

    private Optional<Finding> deliver(Parcel parcel) throws InterruptedException {
        if (held(parcel)) {
            return Optional.empty();
        }
        Meter meter = new Meter(parcel.subject(), progress);
        meter.say(Progress.State.STARTED, "from " + Fault.server(parcel.address()));
        Optional<Finding> failure = attempt(parcel, meter);
        meter.say(failure.isEmpty() ? Progress.State.DONE : Progress.State.FAILED, "");
        return failure;
    }

    private Optional<Finding> attempt(Parcel parcel, Meter meter) throws InterruptedException {
        try (Store.Claim claim = store.claim(
                parcel.key(),
                () -> meter.say(Progress.State.RETRYING, "waiting for another run that is downloading it"))) {
            if (!held(parcel)) {
                for (Map.Entry<String, Path> file :
                        parcel.open(transfers, claim.folder(), meter).entrySet()) {
                    store.keep(parcel.key(), file.getKey(), file.getValue());
                }
            }
            claim.clear();
            if (!held(parcel)) {
                throw new IOException("what was written cannot be found again");
            }
            return Optional.empty();
        } catch (Fault fault) {
            return Optional.of(fault.finding().seen(fault.detail()));
        } catch (Failure failure) {
            return Optional.of(failure.findings().get(0));
        } catch (IOException e) {
            return Optional.of(store.unwritable(e));
        }
    }

    private boolean held(Parcel parcel) {
        return parcel.names().stream()
                .allMatch(name -> store.find(parcel.key(), name).isPresent());
    }

    private static ExecutorService pool() {
        return Executors.newFixedThreadPool(AT_ONCE_PER_SERVER, work -> {
            Thread thread = new Thread(work, "download");
            thread.setDaemon(true);
            return thread;
        });
    }
}
