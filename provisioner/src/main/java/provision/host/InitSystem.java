package provision.host;

import java.util.List;
import java.util.Optional;

/** Renders and drives services under one kind of process 1. */
public interface InitSystem {
    static Optional<InitSystem> named(String name) {
        return name.equals("systemd") ? Optional.of(new Systemd()) : Optional.empty();
    }

    String definitionPath(String service);

    String render(ServiceSpec service);

    /** Absent when the init system knows no such service. */
    Probe<ServiceState> state(String service);

    /** The end of the service's own log. */
    Probe<String> log(String service);

    /** The command with which an operator reads that log. */
    String logCommand(String service);

    /** Loads the definitions, enables the services at boot, and starts them anew without waiting for their health. */
    Script restart(List<String> services);

    Script enable(String service);

    /** What the kubelet and containerd must agree on. */
    String cgroupDriver();
}
