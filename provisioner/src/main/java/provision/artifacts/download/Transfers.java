package provision.artifacts.download;

import static org.apache.commons.codec.digest.MessageDigestAlgorithms.SHA_256;

import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;
import provision.artifacts.Progress;

/** Brings whole, verified files over a network that fails: retries, resumes, and gives a dead server up once for all. */
final class Transfers {
    private static final int LONGEST_TEXT = 4 << 20;
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);
    private static final Pattern RANGE = Pattern.compile("bytes (\\d{1,18})-\\d+/(\\d{1,18}|\\*)");

    private final Http http;
    private final Patience patience;
    private final DockerLogins logins;
    private final Map<String, Fault> dead = new ConcurrentHashMap<>();

    /** How requests are made: a registry adds its token. */
    @FunctionalInterface
    interface Getter {
        Http.Response get(URI url, Map<String, String> headers) throws Fault, InterruptedException;
    }

    /** A sum, and who states it. */
    record Expected(String sha256, String source) {
        void verify(URI url, String actual) throws Fault {
            if (!actual.equals(sha256)) {
                throw new Fault(
                        Fault.Kind.CHECKSUM,
                        url,
                        Fault.shown(url) + "\n  has sha256 " + actual + "\n  and not    " + sha256 + ", " + source);
            }
        }
    }

    @FunctionalInterface
    private interface Attempt<T> {
        T make() throws Fault, InterruptedException;
    }

    Transfers(Map<String, String> environment, Patience patience) {
        this(environment, patience, Credentials.NONE);
    }

    Transfers(Map<String, String> environment, Patience patience, Credentials credentials) {
        this.http = new Http(environment, patience, credentials);
        this.patience = patience;
        this.logins = new DockerLogins(environment, credentials);
    }

    DockerLogins logins() {
        return logins;
    }

    Getter plain() {
        return http::get;
    }

    /** A small document. */
    byte[] bytes(Getter getter, URI url, Map<String, String> headers, Meter meter) throws Fault, InterruptedException {
        return persist(url, meter, () -> 0, () -> once(getter, url, headers));
    }

    byte[] once(Getter getter, URI url, Map<String, String> headers) throws Fault, InterruptedException {
        try (Http.Response response = getter.get(url, headers)) {
            if (response.status() != 200) {
                throw response.refusal();
            }
            byte[] body = response.connection().getInputStream().readNBytes(LONGEST_TEXT + 1);
            if (body.length > LONGEST_TEXT) {
                throw new Fault(Fault.Kind.CONTENT, url, Fault.shown(url) + " is far too long for what it should be");
            }
            if (body.length < response.connection().getContentLengthLong()) {
                throw new EOFException("the connection closed");
            }
            return body;
        } catch (IOException e) {
            throw http.broken(url, e, "in " + Fault.shown(url));
        }
    }

    /** Goes on from what the file holds. It stays if the download breaks off, and goes if its sum is wrong. */
    void file(Getter getter, URI url, Expected expected, long limit, Path file, Meter meter)
            throws Fault, InterruptedException, IOException {
        if (Files.exists(file) && new DigestUtils(SHA_256).digestAsHex(file).equals(expected.sha256())) {
            return;
        }
        try {
            boolean pieced =
                    persist(url, meter, () -> file.toFile().length(), () -> receive(getter, url, limit, file, meter));
            String actual = new DigestUtils(SHA_256).digestAsHex(file);
            if (pieced && !actual.equals(expected.sha256())) {
                meter.say(Progress.State.RETRYING, "the resumed file has the wrong checksum");
                Files.delete(file);
                persist(url, meter, () -> file.toFile().length(), () -> receive(getter, url, limit, file, meter));
                actual = new DigestUtils(SHA_256).digestAsHex(file);
            }
            if (!actual.equals(expected.sha256())) {
                Files.delete(file);
            }
            expected.verify(url, actual);
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    /** An attempt that gets further than any before it does not count, so that a bad line gets there in the end. */
    private <T> T persist(URI url, Meter meter, LongSupplier reached, Attempt<T> attempt)
            throws Fault, InterruptedException {
        long furthest = reached.getAsLong();
        int failures = 0;
        while (true) {
            Fault known = dead.get(Fault.server(url));
            if (known != null) {
                throw known;
            }
            try {
                return attempt.make();
            } catch (Fault fault) {
                failures = reached.getAsLong() > furthest ? 0 : failures + 1;
                furthest = Math.max(furthest, reached.getAsLong());
                // A server that never connects is not worth the whole count of time limits.
                int allowed = fault.concernsServer() && furthest == 0
                        ? Math.min(3, patience.attempts())
                        : patience.attempts();
                if (!fault.kind.passes || failures >= allowed || fault.retryAfter.compareTo(LONGEST_PAUSE) > 0) {
                    if (fault.concernsServer()) {
                        dead.putIfAbsent(fault.server, fault);
                    }
                    throw fault;
                }
                meter.say(Progress.State.RETRYING, fault.detail());
                Thread.sleep(Math.max(patience.pause().toMillis() << failures, fault.retryAfter.toMillis()));
            }
        }
    }

    /** Returns whether the file is made of more than one answer. */
    private boolean receive(Getter getter, URI url, long limit, Path file, Meter meter)
            throws Fault, InterruptedException {
        long held = file.toFile().length();
        try (Http.Response response = getter.get(url, held > 0 ? Map.of("Range", "bytes=" + held + "-") : Map.of())) {
            Matcher range = RANGE.matcher(response.header("Content-Range"));
            boolean resumed = response.status() == 206 && range.matches() && Long.parseLong(range.group(1)) == held;
            if (!resumed && held > 0 && (response.status() == 206 || response.status() == 416)) {
                Files.delete(file);
                return receive(getter, url, limit, file, meter);
            }
            if (!resumed && response.status() != 200) {
                throw response.refusal();
            }
            long start = resumed ? held : 0;
            long length = response.connection().getContentLengthLong();
            long size = resumed && !range.group(2).equals("*")
                    ? Long.parseLong(range.group(2))
                    : length < 0 ? -1 : start + length;
            try (OutputStream out = Files.newOutputStream(
                    file,
                    StandardOpenOption.CREATE,
                    resumed ? StandardOpenOption.APPEND : StandardOpenOption.TRUNCATE_EXISTING)) {
                if (size > limit || copy(response, out, start, size, limit, meter) > limit) {
                    Files.delete(file);
                    throw new Fault(
                            Fault.Kind.CONTENT,
                            url,
                            Fault.shown(url) + " is larger than the " + limit + " bytes that it may have");
                }
            }
            return resumed;
        } catch (IOException disk) {
            throw new UncheckedIOException(disk);
        }
    }

    /** Only the disk's failures are thrown as they are. */
    private long copy(Http.Response response, OutputStream out, long start, long size, long limit, Meter meter)
            throws Fault, IOException, InterruptedException {
        byte[] buffer = new byte[1 << 16];
        long at = start;
        while (at <= limit) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            int count;
            try {
                count = response.connection().getInputStream().read(buffer);
                if (count < 0 && at < size) {
                    throw new EOFException("the connection closed");
                }
            } catch (IOException e) {
                throw http.broken(response.url(), e, "after " + at + (size < 0 ? "" : " of " + size) + " bytes");
            }
            if (count < 0) {
                break;
            }
            out.write(buffer, 0, count);
            at += count;
            meter.at(at, size);
        }
        return at;
    }
}
