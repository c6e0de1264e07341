package provision.journal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import provision.diagnostic.Finding;
import provision.engine.Event;
import provision.engine.Outcome;
import provision.engine.Result;
import provision.testing.Oracle;

@PropertyDefaults(tries = 50)
class JournalPropertyTest {
    @Provide
    Arbitrary<String> text() {
        return Arbitraries.oneOf(Oracle.awkward(), Arbitraries.strings().all().ofMaxLength(10));
    }

    @Provide
    Arbitrary<List<Event>> events() {
        Arbitrary<String> stages = Arbitraries.of("preflight", "etcd", "reset");
        Arbitrary<String> hosts = Arbitraries.of("a", "b\"\n").injectNull(0.2);
        Arbitrary<Event> started = Combinators.combine(stages, hosts).as(Event.Started::new);
        Arbitrary<Event> finished = Combinators.combine(stages, hosts, Arbitraries.of(Result.class))
                .as((stage, host, result) -> new Event.Finished(stage, host, result, Duration.ZERO, ""));
        return Arbitraries.oneOf(started, finished).list().ofMaxSize(8);
    }

    @Provide
    Arbitrary<List<List<Event>>> runs() {
        return events().list().ofMinSize(2).ofMaxSize(4);
    }

    @Property(seed = "1")
    void anyTextComesBackAsItWasWritten(@ForAll("text") String text) throws IOException {
        Finding finding =
                Finding.error("id", text).on(text).seen(text).fix(text).then(text);
        Event.Changed change = new Event.Changed("etcd", text, text, text);
        try (Oracle scratch = Oracle.open()) {
            Path folder = record(scratch, 1, "apply", List.of(new Event.Found("etcd", finding), change));

            RecordedRun run = JournalReader.read(1, folder).orElseThrow();

            assertThat(run.findings()).containsExactly(new Event.Found("etcd", finding));
            assertThat(run.changes()).containsExactly(change);
            assertThat(run.unreadableLines()).isZero();
        }
    }

    @Property(seed = "2")
    void aCrashLosesOnlyTheLineThatItTore(
            @ForAll("events") List<Event> events,
            @ForAll @IntRange(max = 999) int permille,
            @ForAll @Size(max = 8) byte[] junk)
            throws IOException {
        try (Oracle scratch = Oracle.open()) {
            Path folder = record(scratch, 1, "apply", events);
            Path file = folder.resolve(Journal.FILE);
            String whole = Files.readString(file);
            String torn = whole.substring(0, whole.length() * permille / 1000).replaceFirst("}\\z", "");
            NavigableMap<Integer, Path> runs = new TreeMap<>(Map.of(1, folder));
            Files.writeString(file, torn.substring(0, torn.lastIndexOf('\n') + 1));
            String history = JournalHistory.read(scratch.folder(), runs).summary();
            Optional<List<RecordedRun.Attempt>> attempts =
                    JournalReader.read(1, folder).map(RecordedRun::attempts);

            Files.writeString(file, torn + "\0");
            Files.write(file, junk, StandardOpenOption.APPEND);

            assertThat(JournalHistory.read(scratch.folder(), runs).summary()).isEqualTo(history);
            assertThat(JournalReader.read(1, folder).map(RecordedRun::attempts)).isEqualTo(attempts);
        }
    }

    @Property(seed = "3", tries = 60)
    void aSummaryStandsForTheRunsThatItCovers(@ForAll("runs") List<List<Event>> events, @ForAll Random random)
            throws IOException {
        try (Oracle scratch = Oracle.open()) {
            NavigableMap<Integer, Path> runs = new TreeMap<>();
            for (List<Event> run : events) {
                String mode = List.of("apply", "apply", "reset", "dry-run").get(random.nextInt(4));
                runs.put(runs.size() + 1, record(scratch, runs.size() + 1, mode, run));
            }
            String expected = JournalHistory.read(scratch.folder(), runs).summary();
            int pruned = 1 + random.nextInt(runs.size());

            Files.writeString(
                    scratch.folder().resolve(JournalHistory.SUMMARY),
                    JournalHistory.read(scratch.folder(), runs.headMap(pruned, true))
                            .summary());

            assertThat(JournalHistory.read(scratch.folder(), runs.tailMap(pruned, false))
                            .summary())
                    .isEqualTo(expected);
        }
    }

    private static Path record(Oracle scratch, int number, String mode, List<Event> events) throws IOException {
        Path folder = Files.createDirectory(scratch.folder().resolve("" + number));
        Journal journal = new Journal(folder, "provision", mode, Clock.fixed(Instant.EPOCH, ZoneOffset.UTC));
        events.forEach(journal::add);
        journal.end(Outcome.values()[events.size() % Outcome.values().length].exitCode());
        return folder;
    }
}
