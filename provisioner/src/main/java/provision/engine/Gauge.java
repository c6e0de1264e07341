package provision.engine;

import java.io.FilterInputStream;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;
import provision.plan.Change;

/** The input of a change, which tells how much of it has been sent once that is worth telling. */
final class Gauge extends FilterInputStream {
    private static final long WORTH_TELLING = 1 << 20;
    private static final Duration INTERVAL = Duration.ofMillis(200);

    private final String stage;
    private final String host;
    private final Change change;
    private final Clock clock;
    private final Consumer<Event> listener;
    private final Instant began;
    private Instant nextWord;
    private long done;
    private boolean ended;

    private Gauge(String stage, String host, Change change, Clock clock, Consumer<Event> listener) throws IOException {
        super(change.input().open());
        this.stage = stage;
        this.host = host;
        this.change = change;
        this.clock = clock;
        this.listener = listener;
        began = clock.instant();
        nextWord = began;
    }

    static Change on(Change change, String stage, String host, Clock clock, Consumer<Event> listener) {
        return change.reading(() -> new Gauge(stage, host, change, clock, listener));
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        int count = in.read(bytes, offset, length);
        done += Math.max(0, count);
        tell(count < 0);
        return count;
    }

    @Override
    public void close() throws IOException {
        tell(true);
        super.close();
    }

    private void tell(boolean last) {
        if (ended || done < WORTH_TELLING) {
            return;
        }
        Instant now = clock.instant();
        if (last || !now.isBefore(nextWord)) {
            ended = last;
            nextWord = now.plus(INTERVAL);
            long total = done > change.size() ? 0 : change.size();
            listener.accept(new Event.Sending(
                    stage, host, change.description(), done, total, Duration.between(began, now), last));
        }
    }
}
