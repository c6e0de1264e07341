package provision.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import provision.inventory.Inventory;

class ExampleInventoriesTest {
    @Test
    void everyExampleLoadsWithoutAFinding() throws IOException {
        Map<String, Integer> sizes = new TreeMap<>();
        try (Stream<Path> files = Files.list(Path.of("../inventories"))) {
            files.filter(file -> file.toString().endsWith(".yaml")).forEach(file -> {
                ClusterReading reading = ClusterReader.read(Inventory.read(List.of(file), List.of()), Defaults.NONE);

                assertThat(reading.findings()).as(file.toString()).isEmpty();
                sizes.put(
                        file.getFileName().toString(), reading.cluster().nodes().size());
            });
        }

        assertThat(sizes)
                .containsEntry("one-host.yaml", 1)
                .containsEntry("three-hosts.yaml", 3)
                .containsEntry("highly-available.yaml", 6)
                .containsEntry("bastion.yaml", 2)
                .containsEntry("vagrant.yaml", 2)
                .containsEntry("offline.yaml", 2);
    }
}
