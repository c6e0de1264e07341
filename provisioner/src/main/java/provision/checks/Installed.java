package provision.checks;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import provision.host.Fields;
import provision.host.InitSystem;
import provision.host.Probe;
import provision.host.Script;

/**
 * What other tools have put on a host, as installed.sh reports it. Nothing in it is ours.
 *
 * @param units each a service's name, its state, whether it is enabled, and its definition
 * @param processes each a program's name, its pid, and its path
 * @param overrides each a service's name, and a drop-in that replaces its command
 */
record Installed(List<String> units, List<String> processes, List<String> overrides, List<String> files) {
    static Probe<Installed> probe() {
        return Probe.of(Script.of("installed"), text -> {
            Fields fields = Fields.parse(text, ' ');
            return new Installed(fields.all("unit"), fields.all("process"), fields.all("override"), fields.all("file"));
        });
    }

    /** The services whose names match, and that run or will at boot. */
    List<String> services(String names) {
        return rows(units, names, 4)
                .filter(Installed::live)
                .map(unit -> unit.get(0))
                .toList();
    }

    List<String> pids(String names) {
        return rows(processes, names, 3).map(process -> process.get(1)).toList();
    }

    List<String> dropIns(String names) {
        return rows(overrides, names, 2).map(override -> override.get(1)).toList();
    }

    /** Empty if nothing of those names is in the way. */
    List<String> evidence(String names) {
        return Stream.of(
                        rows(units, names, 4)
                                .filter(Installed::live)
                                .map(unit -> unit.get(3) + " is " + unit.get(1) + " and " + unit.get(2)),
                        rows(processes, names, 3).map(process -> process.get(2) + " runs as pid " + process.get(1)),
                        dropIns(names).stream().map(file -> file + " would replace the service's command"))
                .flatMap(Function.identity())
                .toList();
    }

    /** The commands that put them out of the way. */
    String removal(InitSystem init, String names) {
        List<String> commands = new ArrayList<>();
        if (!services(names).isEmpty()) {
            commands.add(init.disableCommand(services(names)));
        } else if (!pids(names).isEmpty()) {
            commands.add("kill " + String.join(" ", pids(names)));
        }
        dropIns(names).forEach(file -> commands.add("mv " + file + " " + file + ".off"));
        return String.join("; ", commands);
    }

    private static boolean live(List<String> unit) {
        return List.of("active", "activating", "reloading").contains(unit.get(1))
                || unit.get(2).equals("enabled");
    }

    private static Stream<List<String>> rows(List<String> lines, String names, int width) {
        return lines.stream()
                .map(line -> List.of(line.split(" ", width)))
                .filter(row -> row.size() == width && row.get(0).matches(names));
    }
}
