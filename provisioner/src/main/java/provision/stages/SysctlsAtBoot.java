package provision.stages;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import provision.components.BootSysctls;
import provision.components.Kernel;
import provision.host.Fields;
import provision.host.FileState;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.host.ServiceState;
import provision.plan.Change;
import provision.plan.Machine;
import provision.plan.Resource;
import provision.plan.TextFile;

/**
 * A systemd unit that makes our kernel settings after everything that applies the host's own. No name of a file in
 * sysctl.d can do that: ufw and tuned come later still.
 */
record SysctlsAtBoot(Machine host) implements Resource {
    private static final String UNIT = """
            # Written by provision, which undoes edits.
            [Unit]
            Description=The kernel settings that pods need, after the host's own
            After=systemd-modules-load.service network.target %1$s

            [Service]
            Type=oneshot
            %2$s
            [Install]
            WantedBy=multi-user.target %1$s
            """.formatted(
                    "systemd-sysctl.service ufw.service tuned.service",
                    Kernel.SYSCTLS.stream()
                            .map(name -> "ExecStart=-/bin/sh -c 'echo 1 >/proc/sys/" + name.replace('.', '/') + "'\n")
                            .collect(Collectors.joining()));
    private static final Probe<Boolean> OVERRIDDEN = Probe.of(
            Script.of("sysctls"),
            text -> !BootSysctls.overrides(Fields.parse(text, ' ')).isEmpty());

    @Override
    public String name() {
        return host.init().definitionPath(BootSysctls.SERVICE);
    }

    @Override
    public List<Probe<?>> probes() {
        return List.of(FileState.withContent(name()), host.init().state(BootSysctls.SERVICE), OVERRIDDEN);
    }

    @Override
    public List<Change> compare(Observations seen) {
        // A node that was set up without the unit is not out of order until it needs it.
        if (!host.facts().served().isEmpty()
                && seen.known(FileState.withContent(name()), name()).isEmpty()
                && !seen.known(OVERRIDDEN, "the host's sysctl files").orElse(false)) {
            return List.of();
        }
        List<Change> changes = new ArrayList<>(TextFile.of(name(), UNIT).compare(seen));
        if (seen.known(host.init().state(BootSysctls.SERVICE), name())
                .filter(ServiceState::enabled)
                .isEmpty()) {
            changes.add(Change.of("enable " + BootSysctls.SERVICE, host.init().enable(BootSysctls.SERVICE)));
        }
        return changes;
    }
}
