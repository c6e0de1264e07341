package provision.checks;

import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import provision.cluster.Role;
import provision.diagnostic.Finding;
import provision.diagnostic.Severity;
import provision.host.Fields;
import provision.host.Script;
import provision.plan.Machine;
import provision.plan.Site;

/** Memory and processors for the host's roles: the lesser of what the machine has and what its cgroups allow. */
final class HostCapacity extends HostReading {
    private static final long MIB = 1 << 20;

    private record Amount(double value, String source) {}

    /** In MiB. The comfortable amounts leave room for what a kernel keeps of 2 GB and of 1 GB. */
    private record Appetite(String role, long least, long comfortable) {
        static Appetite of(Machine host) {
            if (host.is(Role.CONTROL_PLANE)) {
                return new Appetite("a control-plane host", 1100, 1700);
            }
            return host.is(Role.WORKER) ? new Appetite("a node", 400, 850) : new Appetite("an etcd member", 200, 400);
        }
    }

    HostCapacity() {
        super("host-memory", "how much memory and CPU the host has");
    }

    @Override
    boolean concerns(Machine host) {
        return true;
    }

    @Override
    Script script(Site site, Machine host) {
        return Script.of("capacity");
    }

    @Override
    List<Finding> assess(Site site, Machine host, Fields fields) {
        return Stream.concat(memory(host, fields).stream(), processors(host, fields).stream())
                .toList();
    }

    private static Optional<Finding> memory(Machine host, Fields fields) {
        Amount memory = least(
                new Amount(Double.parseDouble(fields.one("memory-kib")) * 1024, "MemTotal"),
                limits(fields, "memory-limit", 2)
                        .map(words -> new Amount(Double.parseDouble(words[0]), "the cgroup limit at " + words[1])));
        Appetite appetite = Appetite.of(host);
        if (memory.value() >= appetite.comfortable() * MIB) {
            return Optional.empty();
        }
        boolean starved = memory.value() < appetite.least() * MIB;
        return Optional.of(Finding.of(
                        "host-memory",
                        starved ? unlessServing(host) : Severity.WARNING,
                        (starved ? "too little memory for " : "little memory for ") + appetite.role())
                .seen("%s, by %s; it needs %d MiB, and %d MiB to leave room for work"
                        .formatted(
                                size((long) memory.value()), memory.source(), appetite.least(), appetite.comfortable()))
                .fix((memory.source().equals("MemTotal")
                                ? "give the machine"
                                : "raise the memory limit of the container or slice to")
                        + " at least " + appetite.comfortable() + " MiB, or give the role to a larger host"));
    }

    private static Optional<Finding> processors(Machine host, Fields fields) {
        Amount cpus = least(
                new Amount(Double.parseDouble(fields.one("processors")), "nproc"),
                limits(fields, "cpu-limit", 3)
                        .map(words -> new Amount(
                                Double.parseDouble(words[0]) / Double.parseDouble(words[1]),
                                "the cgroup quota at " + words[2])));
        double comfortable = host.is(Role.CONTROL_PLANE) ? 2 : 0.5;
        if (cpus.value() >= comfortable) {
            return Optional.empty();
        }
        boolean starved = cpus.value() <= comfortable / 4;
        DecimalFormat number = new DecimalFormat("0.##", DecimalFormatSymbols.getInstance(Locale.ROOT));
        return Optional.of(Finding.of(
                        "host-cpu",
                        starved ? unlessServing(host) : Severity.WARNING,
                        (starved ? "too little CPU for " : "little CPU for ")
                                + Appetite.of(host).role())
                .seen(number.format(cpus.value()) + " CPU, by " + cpus.source() + "; with less than "
                        + number.format(comfortable) + ", health checks and leader leases time out under load")
                .fix((cpus.source().equals("nproc")
                                ? "give the machine "
                                : "raise the CPU limit of the container or slice to ")
                        + number.format(comfortable) + " CPUs or more"));
    }

    /** A group without a limit says "max" or -1. */
    private static Stream<String[]> limits(Fields fields, String key, int words) {
        return fields.all(key).stream().filter(line -> line.matches("\\d.*")).map(line -> line.split(" ", words));
    }

    /** Of equal limits the last is the outermost, which is where it was set. */
    private static Amount least(Amount machine, Stream<Amount> limits) {
        return limits.filter(limit -> limit.value() < machine.value())
                .reduce(machine, (least, next) -> next.value() <= least.value() ? next : least);
    }
}
