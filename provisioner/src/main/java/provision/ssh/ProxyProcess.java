package provision.ssh;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import provision.diagnostic.Finding;
import provision.diagnostic.Secret;

/** A running ProxyCommand. */
final class ProxyProcess implements Carrier {
    private static final int KEPT_CHARACTERS = 1500;

    private final Process process;
    private final String program;
    private final StringBuilder complaints = new StringBuilder();
    private final Thread listener = new Thread(this::listen, "ssh");
    private volatile boolean closed;

    /**
     * Starts it as ssh does: in the user's shell, after "exec". It ignores Ctrl-C, which the terminal sends to it too,
     * because a run needs its connections to stop well.
     */
    ProxyProcess(Secret command, Map<String, String> environment) throws IOException {
        String shell = environment.getOrDefault("SHELL", "");
        String text = command.reveal().replaceFirst("^\\s*exec\\s+", "");
        ProcessBuilder builder = new ProcessBuilder(
                "/bin/sh",
                "-c",
                "trap '' INT; exec \"$@\"",
                "sh",
                shell.isEmpty() ? "/bin/sh" : shell,
                "-c",
                "exec " + text);
        builder.environment().putAll(environment);
        // The arguments may hold a proxy's password.
        this.program = text.strip().split("\\s", 2)[0];
        this.process = builder.start();
        listener.setDaemon(true);
        listener.start();
    }

    private void listen() {
        byte[] buffer = new byte[4096];
        try (InputStream errors = process.getErrorStream()) {
            for (int count = errors.read(buffer); count >= 0; count = errors.read(buffer)) {
                note(new String(buffer, 0, count, StandardCharsets.UTF_8));
            }
        } catch (IOException e) {
            note(Causes.of(e));
        }
    }

    private synchronized void note(String text) {
        complaints.append(text).delete(0, Math.max(0, complaints.length() - KEPT_CHARACTERS));
    }

    private synchronized String complaints() {
        return Causes.printable(complaints.toString());
    }

    /** Why no SSH server answered, unless the command itself did its work. */
    Optional<Finding> failure(Hop hop, Greeting greeting) {
        try {
            process.waitFor(1, TimeUnit.SECONDS);
            listener.join(200);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        if (!greeting.expired()
                && (process.isAlive() || process.exitValue() == 0)
                && complaints().isEmpty()) {
            return Optional.empty();
        }
        String end = greeting.expired() || process.isAlive()
                ? " brought no SSH greeting within " + hop.patience().connect() + " s"
                : " ended with status " + process.exitValue();
        return Optional.of(failed(hop, (program + end + "\n" + complaints()).strip()));
    }

    static Finding failed(Hop hop, String seen) {
        return Finding.error("ssh-proxy-command", "the ProxyCommand does not reach the host")
                .seen(seen + "\nit was to reach " + hop.endpoint())
                .from(hop.origin("ProxyCommand"))
                .fix("run the command by hand: it must print a line that starts with SSH-2.0. If it is only slow,"
                        + " raise ConnectTimeout");
    }

    @Override
    public InputStream input() {
        return process.getInputStream();
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        process.getOutputStream().write(bytes, offset, length);
        process.getOutputStream().flush();
    }

    @Override
    public boolean isClosed() {
        return closed;
    }

    /** By signal, and its children too: closing a pipe would wait for a writer that is stuck in it. */
    @Override
    public void close() {
        closed = true;
        List<ProcessHandle> family = Stream.concat(process.descendants(), Stream.of(process.toHandle()))
                .toList();
        family.forEach(ProcessHandle::destroy);
        CompletableFuture.delayedExecutor(2, TimeUnit.SECONDS)
                .execute(() -> family.forEach(ProcessHandle::destroyForcibly));
    }
}
