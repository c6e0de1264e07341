package provision.e2e;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.yaml.snakeyaml.Yaml;

/** An inventory of lab hosts, and the way to run the packaged program on it. Each run sees the edits made so far. */
final class LabInventory {
    /** By the launcher, whose class archive halves what a run costs the machine. */
    static final List<String> CHECKOUT = List.of(Lab.ROOT.resolve("provision").toString());

    private final Path folder;
    private final Path artifacts;
    private final Map<String, Object> variables;
    private final Map<String, Map<String, Object>> hostVariables = new LinkedHashMap<>();
    private final Map<String, List<String>> groups = new LinkedHashMap<>();
    private final List<String> environment = new ArrayList<>();
    private List<String> program = CHECKOUT;
    private int runs;

    LabInventory(Path folder, Path artifacts, List<LabHost> hosts, Map<String, Object> variables) {
        this.folder = folder;
        this.artifacts = artifacts;
        this.variables = new LinkedHashMap<>(variables);
        hosts.forEach(host -> setOn(host.name(), "ansible_host", host.address()));
    }

    /** Replaces a group's members. A host that is in no group is left out of the file. */
    LabInventory group(String name, String... hosts) {
        groups.put(name, List.of(hosts));
        return this;
    }

    LabInventory set(String variable, Object value) {
        variables.put(variable, value);
        return this;
    }

    LabInventory unset(String variable) {
        variables.remove(variable);
        return this;
    }

    LabInventory setOn(String host, String variable, Object value) {
        hostVariables.computeIfAbsent(host, name -> new LinkedHashMap<>()).put(variable, value);
        return this;
    }

    /** For the program's own process. */
    LabInventory environment(String name, String value) {
        environment.add(name + "=" + value);
        return this;
    }

    /** The words that start provision, in place of the checkout's jar. */
    LabInventory program(List<String> words) {
        program = words;
        return this;
    }

    /** Writes the inventory as it now stands. */
    Path file() {
        Map<String, Object> hosts = new LinkedHashMap<>();
        Map<String, Object> children = new LinkedHashMap<>();
        groups.forEach((group, names) -> {
            Map<String, Object> members = new LinkedHashMap<>();
            for (String name : names) {
                members.put(name, null);
                hosts.put(name, hostVariables.get(name));
            }
            children.put(group, Map.of("hosts", members));
        });
        Map<String, Object> all = new TreeMap<>(Map.of("vars", variables, "hosts", hosts, "children", children));
        return save("hosts.yaml", new Yaml().dumpAsMap(Map.of("all", all)));
    }

    /** A file beside the inventory. */
    Path write(String name, String content) {
        return save(name, content);
    }

    Path stateFolder() {
        return folder.resolve(".provision/hosts");
    }

    /** Runs a command such as "up", with {@code --output json}. */
    Run provision(String command, String... options) {
        return Run.parse(launch(command, List.of("--output", "json"), options));
    }

    Completed provisionAsText(String command, String... options) {
        return launch(command, List.of(), options);
    }

    /** Starts a command in the background, with {@code --output json -v}, so that each change is a line. */
    Running start(String command, String... options) {
        String log = "%02d-%s.log".formatted(++runs, command);
        return new Running(
                words(command, List.of("--output", "json", "-v"), options), completed -> save(log, completed + "\n"));
    }

    /** When the latest run first reported a finding with this id, by its own journal. */
    Instant whenFound(String id) throws IOException {
        try (Stream<Path> folders = Files.list(stateFolder().resolve("runs"))) {
            Path journal = folders.max(Comparator.naturalOrder()).orElseThrow().resolve("journal.jsonl");
            for (String line : Files.readAllLines(journal)) {
                JsonNode event = new ObjectMapper().readTree(line);
                if (event.path("id").asText().equals(id)) {
                    return Instant.parse(event.required("time").asText());
                }
            }
            throw new AssertionError(journal + " has no " + id);
        }
    }

    Kubectl kubectl() {
        return new Kubectl(artifacts, stateFolder().resolve("kubeconfig"));
    }

    private Completed launch(String command, List<String> format, String... options) {
        String log = "%02d-%s.log".formatted(++runs, command);
        Completed completed = Completed.run(words(command, format, options));
        save(log, completed + "\n");
        return completed;
    }

    private List<String> words(String command, List<String> format, String... options) {
        List<String> words = new ArrayList<>(program);
        words.addAll(List.of(command, "-i", file().toString()));
        words.addAll(0, environment);
        // What a script starts in the background ignores SIGINT, and so would all that it starts.
        words.addAll(0, List.of("env", "--default-signal=INT"));
        words.addAll(format);
        words.addAll(List.of(options));
        return words;
    }

    private Path save(String name, String content) {
        try {
            return Files.writeString(folder.resolve(name), content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
