package provision.inventory;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import provision.cluster.ClusterReader;
import provision.cluster.Defaults;

/** Prints what loading 500 and 5,000 hosts costs, from the file to the validated cluster. See docs/tested.md. */
final class LoadBenchmark {
    private static final int WARM_UPS = 1;
    private static final int RUNS = 3;
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private record Cost(double milliseconds, double allocated) {}

    private LoadBenchmark() {}

    public static void main(String[] arguments) throws IOException {
        for (boolean ini : List.of(true, false)) {
            Cost large = measure(5000, ini);
            Cost small = measure(500, ini);
            row(ini, "CPU ms", small.milliseconds(), large.milliseconds());
            row(ini, "MB allocated", small.allocated(), large.allocated());
        }
    }

    private static void row(boolean ini, String what, double small, double large) {
        System.out.printf("%-4s %-12s %8.1f %8.1f  x%.1f%n", ini ? "INI" : "YAML", what, small, large, large / small);
    }

    private static Cost measure(int hosts, boolean ini) throws IOException {
        Path file = Files.writeString(Files.createTempFile("hosts", ""), text(hosts, ini));
        List<Cost> costs = new ArrayList<>();
        for (int run = 0; run < WARM_UPS + RUNS; run++) {
            costs.add(load(file));
        }
        Files.delete(file);
        return costs.stream()
                .skip(WARM_UPS)
                .sorted(Comparator.comparingDouble(Cost::milliseconds))
                .toList()
                .get(RUNS / 2);
    }

    private static Cost load(Path file) {
        long allocated = THREADS.getCurrentThreadAllocatedBytes();
        long time = THREADS.getCurrentThreadCpuTime();
        Inventory inventory = Inventory.read(List.of(file), List.of());
        Defaults defaults = new Defaults(null, null, null, null);
        Objects.requireNonNull(ClusterReader.read(inventory, defaults).cluster());
        double milliseconds = (THREADS.getCurrentThreadCpuTime() - time) / 1e6;
        return new Cost(milliseconds, (THREADS.getCurrentThreadAllocatedBytes() - allocated) / 1e6);
    }

    /** Three variables on each host's own line, twenty shared ones, and a group for every 25 hosts. */
    private static String text(int hosts, boolean ini) {
        StringBuilder text = new StringBuilder(
                ini ? "[masters]\nn[0:2]\n[all:vars]\n" : "masters: {hosts: {'n[0:2]': }}\nall:\n  vars:\n");
        for (int i = 0; i < 20; i++) {
            text.append(ini ? "shared_" + i + "=text\n" : "    shared_" + i + ": text\n");
        }
        text.append(ini ? "[workers:children]\n" : "workers:\n  children:\n");
        for (int rack = 0; ini && rack < hosts / 25; rack++) {
            text.append("rack" + rack + "\n");
        }
        for (int i = 0; i < hosts; i++) {
            if (i % 25 == 0) {
                text.append(ini ? "[rack" + i / 25 + "]\n" : "    rack" + i / 25 + ":\n      hosts:\n");
            }
            String ip = "198.18." + i / 250 + "." + (i % 250 + 1);
            text.append(
                    ini
                            ? "n" + i + " ansible_host=" + ip + " ip=" + ip + " node_labels=\"{'a': 'b'}\"\n"
                            : "        n" + i + ": {ansible_host: " + ip + ", ip: " + ip + ", node_labels: {a: b}}\n");
        }
        return text.toString();
    }
}
