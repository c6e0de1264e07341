package provision.stages;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import provision.components.Selinux;
import provision.host.FileState;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Change;
import provision.plan.Resource;
import provision.plan.TextFile;

/** SELinux's mode, now and at boot. Where it is disabled it stays so: enabling it takes a relabelling and a reboot. */
record SelinuxMode(String mode) implements Resource {
    @Override
    public String name() {
        return "SELinux's mode";
    }

    @Override
    public List<Probe<?>> probes() {
        return List.of(Selinux.probe(), FileState.withContent(Selinux.CONFIG));
    }

    @Override
    public List<Change> compare(Observations seen) {
        Optional<Selinux> held = seen.known(Selinux.probe(), name());
        if (held.isEmpty()) {
            return List.of();
        }
        List<Change> changes = new ArrayList<>();
        if (!held.get().boot().equals(mode)) {
            String old = seen.known(FileState.withContent(Selinux.CONFIG), Selinux.CONFIG)
                    .map(file -> file.content().reveal())
                    .orElse("");
            String line = "SELINUX=" + mode;
            String text =
                    held.get().boot().isEmpty() ? line + "\n" + old : old.replaceAll("(?m)^[ \\t]*SELINUX=.*$", line);
            changes.addAll(TextFile.of(Selinux.CONFIG, text).compare(seen));
        }
        // Until the next boot, permissive is as near to disabled as a running kernel gets.
        boolean enforce = mode.equals(Selinux.ENFORCING);
        if (held.get().now().equals(Selinux.ENFORCING) != enforce) {
            changes.add(Change.of(
                    "make SELinux " + (enforce ? mode : "permissive"), Script.of("set-selinux", enforce ? "1" : "0")));
        }
        return changes;
    }
}
