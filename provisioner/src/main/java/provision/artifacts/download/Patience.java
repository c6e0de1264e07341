package provision.artifacts.download;

import java.time.Duration;

/**
 * How long downloads wait.
 *
 * @param stall the longest silence of a server that is connected
 * @param pause before the first retry; it doubles with each
 * @param attempts in a row that bring nothing new
 */
record Patience(Duration connect, Duration stall, Duration pause, int attempts) {
    static final Patience USUAL =
            new Patience(Duration.ofSeconds(10), Duration.ofSeconds(30), Duration.ofMillis(500), 5);
}
