package provision.inventory;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;
import provision.report.InventoryReport;

/** Compares what we print, byte for byte, with the real ansible-core, which {@code lab/test} installs. */
class AnsibleAgreementIT {
    private static final ObjectMapper JSON = new ObjectMapper();

    private static Process ansible;
    private static BufferedReader answers;

    @BeforeContainer
    static void startAnsible() throws IOException {
        ProcessBuilder builder = new ProcessBuilder("/usr/bin/python3", "src/test/resources/ansible-oracle.py")
                .redirectError(new File("target/ansible-oracle.log"));
        builder.environment()
                .putAll(Map.of(
                        "LC_ALL", "C.UTF-8",
                        "ANSIBLE_HOME",
                                Path.of("target/ansible").toAbsolutePath().toString(),
                        "ANSIBLE_INVENTORY_ENABLED", "yaml,ini",
                        "ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED", "true"));
        ansible = builder.start();
        answers = ansible.inputReader(StandardCharsets.UTF_8);
    }

    @AfterContainer
    static void stopAnsible() {
        ansible.destroy();
    }

    @Provide
    Arbitrary<GeneratedInventory> inventories() {
        return Arbitraries.randomValue(GeneratedInventory::new);
    }

    @Property(tries = 100, seed = "20")
    void generatedInventoriesMeanTheSame(@ForAll("inventories") GeneratedInventory inventory) throws IOException {
        Path folder = Files.createTempDirectory(Path.of("target"), "inventory");
        try {
            agree(inventory.writeTo(folder));
        } finally {
            try (Stream<Path> paths = Files.walk(folder)) {
                for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(path);
                }
            }
        }
    }

    @Example
    void publishedShapesMeanTheSame() throws IOException {
        for (String name :
                List.of("kubespray.yaml", "vagrant.ini", "master-node.ini", "group-as-host.ini", "bastion/hosts.ini")) {
            agree(List.of(Path.of("src/test/resources/inventories", name)));
        }
    }

    private static void agree(List<Path> sources) throws IOException {
        Listing listing = Inventory.read(sources, List.of()).listing(null, false);
        List<String> ours = new ArrayList<>();
        InventoryReport report = new InventoryReport(ours::add, false);
        report.data("list", listing.list());
        report.graph(listing.graph("all"));

        same(ours.get(0), ask("--list", sources));
        same(ours.get(1), ask("--graph", sources));
    }

    /** Shows only the surroundings of the first difference, since a listing is long. */
    private static void same(String ours, String theirs) {
        int at = Arrays.mismatch(ours.toCharArray(), theirs.toCharArray());
        if (at >= 0) {
            assertThat(around(ours, at)).isEqualTo(around(theirs, at));
        }
    }

    private static String around(String text, int at) {
        return text.substring(Math.max(0, at - 200), Math.min(text.length(), at + 80));
    }

    private static String ask(String action, List<Path> sources) throws IOException {
        List<String> arguments = new ArrayList<>(List.of(action));
        sources.forEach(source -> arguments.addAll(List.of("-i", source.toString())));
        ansible.getOutputStream().write((JSON.writeValueAsString(arguments) + "\n").getBytes(StandardCharsets.UTF_8));
        ansible.getOutputStream().flush();
        String line = answers.readLine();
        assertThat(line).as("Ansible's answer; see target/ansible-oracle.log").isNotNull();
        JsonNode answer = JSON.readTree(line);
        assertThat(answer.get("error").asText()).isEmpty();
        return answer.get("output").asText().stripTrailing();
    }
}
