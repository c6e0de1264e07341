package provision.e2e;

import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import org.testcontainers.lifecycle.Startables;
import org.yaml.snakeyaml.Yaml;

/**
 * Bare hosts named node1, node2 and so on, in a network of their own. Inventories, the output of every run and the
 * hosts' journals are kept in target/e2e.
 */
final class Lab implements AutoCloseable {
    /** Maven runs tests in the module's folder. */
    static final Path ROOT = Path.of("").toAbsolutePath().getParent();

    private final String name;
    private final Path folder;
    private final Path records;
    private final List<LabHost> hosts = new ArrayList<>();

    private Lab(String name) {
        this.name = name;
        this.folder = Path.of(script("prepare", name));
        this.records = ROOT.resolve("provisioner/target/e2e").resolve(name);
    }

    /** Starts the Docker engine too if none answers, and fails where that cannot be done. */
    static Lab start(int count) {
        return start(count, Map.of());
    }

    /** @param images by host, those that replace the lab's own */
    static Lab start(int count, Map<String, String> images) {
        // By the process id, `lab/hosts sweep` tells the lab of a killed run from a live one.
        Lab lab = new Lab("test-" + ProcessHandle.current().pid() + "-"
                + UUID.randomUUID().toString().substring(0, 6));
        try {
            lab.boot(count, images);
            return lab;
        } catch (IOException | RuntimeException | AssertionError e) {
            script("down", lab.name);
            throw new IllegalStateException("the lab's hosts did not start", e);
        }
    }

    private void boot(int count, Map<String, String> images) throws IOException {
        Files.createDirectories(records);
        Properties lab = new Properties();
        try (Reader reader = Files.newBufferedReader(folder.resolve("lab.properties"))) {
            lab.load(reader);
        }
        String authorizedKey = Files.readString(folder.resolve("key.pub")).strip();
        for (int number = 1; number <= count; number++) {
            String host = "node" + number;
            String address = lab.getProperty("prefix") + "." + (10 + number);
            hosts.add(new LabHost(
                    host,
                    address,
                    new HostContainer(images.getOrDefault(host, lab.getProperty("image")), host, address)
                            .withNetworkMode(lab.getProperty("network"))
                            .withLabel("provision.lab", name)
                            .withEnv("LAB_AUTHORIZED_KEY", authorizedKey)));
        }
        Startables.deepStart(hosts.stream().map(LabHost::container)).join();
        hosts.forEach(LabHost::awaitBoot);
        Files.write(knownHosts(), hosts.stream().map(LabHost::knownHostsLine).toList());
    }

    private static String script(String command, String name) {
        return Completed.run(List.of(ROOT.resolve("lab/hosts").toString(), command, name))
                .output();
    }

    String name() {
        return name;
    }

    LabHost host(String hostName) {
        return hosts.stream()
                .filter(host -> host.name().equals(hostName))
                .findFirst()
                .orElseThrow();
    }

    List<LabHost> hosts() {
        return List.copyOf(hosts);
    }

    /** The private key that root and the sudo user "ops" accept on every host. */
    Path key() {
        return folder.resolve("key");
    }

    Path knownHosts() {
        return folder.resolve("known_hosts");
    }

    Path artifacts() {
        return Path.of(variables().get("artifacts_dir").toString());
    }

    /** The lab's artifacts with these add-ons of lab/versions. They are built if this is their first use. */
    static Path artifactsWith(String addOns) {
        List<String> words =
                new ArrayList<>(List.of(ROOT.resolve("lab/artifacts").toString(), "--add-ons=" + addOns));
        Optional.ofNullable(System.getenv("LAB_KUBE_VERSION")).ifPresent(words::add);
        return Path.of(Completed.run(words).output());
    }

    /** An address of the lab's network that no host has, from 200 up. */
    String spareAddress(int last) {
        return hosts.get(0).address().replaceFirst("\\d+$", Integer.toString(last));
    }

    /** A new inventory with a state folder of its own: node1 is the control plane, and every host is a node. */
    LabInventory inventory() {
        try {
            return new LabInventory(Files.createTempDirectory(records, "inventory"), artifacts(), hosts(), variables())
                    .group("kube_control_plane", "node1")
                    .group("kube_node", hosts.stream().map(LabHost::name).toArray(String[]::new));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Map<String, Object> variables() {
        try {
            return new Yaml().load(Files.readString(folder.resolve("vars.yaml")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Every host's files, less the folders named. */
    Snapshot files(String... ignored) {
        return snapshot(host -> host.files(ignored));
    }

    /** When each of the cluster's running services started, by names such as "node1:etcd". */
    Snapshot serviceStarts() {
        return snapshot(LabHost::serviceStarts);
    }

    private Snapshot snapshot(Function<LabHost, Map<String, String>> observe) {
        Map<String, String> all = new TreeMap<>();
        hosts.forEach(host -> observe.apply(host).forEach((key, value) -> all.put(host.name() + ":" + key, value)));
        return new Snapshot(all);
    }

    @Override
    public void close() {
        try {
            for (LabHost host : hosts) {
                if (host.container().isRunning()) {
                    Files.writeString(
                            records.resolve(host.name() + ".journal"),
                            host.attempt("journalctl --no-pager || tail -n +1 /var/log/provision/*.log")
                                    .stdout());
                }
                host.container().stop();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            script("down", name);
        }
    }
}
