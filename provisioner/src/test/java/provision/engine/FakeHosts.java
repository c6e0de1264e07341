package provision.engine;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import provision.diagnostic.Secret;
import provision.host.Probe;
import provision.host.Script;
import provision.ssh.Connector;
import provision.ssh.Output;
import provision.ssh.Shell;
import provision.ssh.SshTarget;
import provision.testing.Sites;

/** Hosts in memory, with files and systemd services, behind shells that know the engine's own scripts. */
final class FakeHosts implements Connector, KubeconfigStore {

    static final Probe<String> UNREADABLE = Probe.text(Script.of("exists", "/unreadable"));

    private static final Pattern WORD = Pattern.compile("\\G ?((?:'[^']*+'|\\\\'|[^\\s'\\\\])++)");
    private static final Output ABSENT = new Output(66, "", "");
    private static final List<String> SCRIPTS = List.of(
            "facts",
            "file",
            "files",
            "exists",
            "lease",
            "lease-change",
            "install-file",
            "stamp",
            "write-stamp",
            "previous",
            "previous-forget",
            "previous-keep",
            "systemd-state",
            "systemd-restart",
            "kubectl");

    /** Each change, as "host script argument". */
    final List<String> changes = new CopyOnWriteArrayList<>();
    /** By "host path". */
    final Map<String, String> files = new ConcurrentHashMap<>();

    private final Map<String, Integer> pids = new ConcurrentHashMap<>();
    private final Map<String, List<String>> stamps = new ConcurrentHashMap<>();
    private final AtomicReference<Instant> now = new AtomicReference<>(Sites.CLOCK.instant());

    Clock clock() {
        return ((InstantSource) now::get).withZone(ZoneOffset.UTC);
    }

    void pass(Duration time) {
        now.updateAndGet(instant -> instant.plus(time));
    }

    @Override
    public Connections connect(List<SshTarget> targets, int forks) {
        return new Connections(targets.stream().collect(Collectors.toMap(SshTarget::name, Host::new)), List.of());
    }

    @Override
    public void close() {}

    @Override
    public Optional<Secret> readKubeconfig() {
        return Optional.empty();
    }

    @Override
    public void writeKubeconfig(Secret kubeconfig) {}

    @Override
    public Optional<String> clusterId() {
        return Optional.empty();
    }

    @Override
    public void rememberCluster(String id) {}

    private static List<String> arguments(String script) {
        return WORD.matcher(script.substring(script.indexOf("set -- ") + "set -- ".length()))
                .results()
                .map(word -> Stream.of(word.group(1).split("\\\\'(?=')", -1))
                        .map(part -> part.replace("'", ""))
                        .collect(Collectors.joining("'")))
                .toList();
    }

    private final class Host implements Shell {
        private final String name;
        private final String address;

        Host(SshTarget target) {
            name = target.name();
            address = target.address();
        }

        @Override
        public Output runBounded(String program, Duration limit) {
            StringBuilder answers = new StringBuilder();
            for (String batch : program.split(Pattern.quote(Script.source("batch")))) {
                List<String> words = arguments(batch);
                for (String probe : words.subList(3, words.size())) {
                    Output output = run(probe, limit);
                    answers.append(String.join(
                            "\n",
                            output.stdout(),
                            words.get(0),
                            "" + output.status(),
                            output.stderr(),
                            words.get(0),
                            ""));
                }
            }
            return new Output(0, answers.toString(), "");
        }

        @Override
        public Output run(String text, Input input, Duration limit) {
            String script = SCRIPTS.stream()
                    .filter(known -> text.endsWith(Script.source(known)))
                    .findFirst()
                    .orElseThrow(() -> new AssertionError(text));
            List<String> words = arguments(text.replace(Script.source("library"), ""));
            String key = words.isEmpty() ? "" : name + " " + words.get(0);
            if (Set.of("install-file", "systemd-restart").contains(script)) {
                changes.add(name + " " + script + " " + words.get(0));
            }
            return switch (script) {
                case "facts" ->
                    says(Sites.factsText(
                            address,
                            pids.keySet().stream()
                                    .filter(service -> service.startsWith(name + " "))
                                    .map(service -> service.replace(name, "served"))
                                    .collect(Collectors.joining("\n"))));
                case "lease" -> says("result ours");
                case "lease-change" -> run(words.get(2), input, limit);
                case "exists" ->
                    words.get(0).equals("/unreadable")
                            ? new Output(1, "", "Input/output error")
                            : files.containsKey(key) ? says("") : ABSENT;
                case "file" ->
                    files.containsKey(key)
                            ? says((words.get(0).endsWith(".service") ? "600" : "644") + " 0\n-\n"
                                    + encoded(files.get(key)))
                            : ABSENT;
                case "install-file" -> install(words.get(0), input);
                case "stamp" -> stamps.containsKey(key) ? says("") : ABSENT;
                case "write-stamp" -> {
                    stamps.put(key, words);
                    yield says("");
                }
                case "systemd-restart" -> {
                    pids.merge(key, 1, Integer::sum);
                    yield says("");
                }
                case "systemd-state" ->
                    pids.containsKey(key)
                            ? says("MainPID=" + pids.get(key) + "\nUnitFileState=enabled\nCommand="
                                    + encoded("/bin/" + words.get(0) + "\0"))
                            : ABSENT;
                case "previous-forget", "previous-keep" -> says("");
                default -> ABSENT;
            };
        }

        private Output install(String path, Input input) {
            try (InputStream bytes = input.open()) {
                files.put(name + " " + path, new String(bytes.readAllBytes(), StandardCharsets.UTF_8));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            stamps.entrySet()
                    .removeIf(stamp -> stamp.getKey().startsWith(name + " ")
                            && stamp.getValue().contains(path));
            return says("");
        }

        @Override
        public Output download(String script, Sink sink, Duration limit) {
            throw new AssertionError(script);
        }

        @Override
        public void close() {}
    }

    private static String encoded(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8));
    }

    private static Output says(String text) {
        return new Output(0, text, "");
    }
}
