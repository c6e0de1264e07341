package provision.stages;

import java.util.List;
import java.util.stream.Stream;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Change;
import provision.plan.Machine;
import provision.plan.Resource;

/** The labels that put containerd into its own SELinux domain, from which alone it can confine pods. */
record SelinuxLabels(Machine host) implements Resource {
    @Override
    public String name() {
        return "the SELinux labelling of containerd's files";
    }

    @Override
    public List<Probe<?>> probes() {
        return List.of(wrong());
    }

    private Probe<String> wrong() {
        return Probe.text(script("list"));
    }

    private Script script(String mode) {
        return Script.of(
                "selinux-labels",
                Stream.concat(
                                Stream.of(mode),
                                Stream.of("containerd", "containerd-shim-runc-v2", "runc")
                                        .map(host::binary))
                        .toList());
    }

    @Override
    public List<Change> compare(Observations seen) {
        String paths = seen.known(wrong(), name()).orElse("");
        return paths.isEmpty()
                ? List.of()
                : List.of(Change.of("label for SELinux: " + paths.replace("\n", ", "), script("set"))
                        .writing(host.binary("containerd"), ""));
    }
}
