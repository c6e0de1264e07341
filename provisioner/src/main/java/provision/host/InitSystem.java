package provision.host;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Renders and drives services under one kind of process 1. */
public interface InitSystem {
    static Optional<InitSystem> named(String name) {
        return switch (name) {
            case "systemd" -> Optional.of(new Systemd());
            case "upstart" -> Optional.of(new Upstart());
            default -> Optional.empty();
        };
    }

    String definitionPath(String service);

    String render(ServiceSpec service);

    /** The files that all of a host's services need, by path. */
    Map<String, String> sharedFiles();

    /** Absent when the init system knows no such service. */
    Probe<ServiceState> state(String service);

    /** The end of the service's own log. */
    Probe<String> log(String service);

    /** The command with which an operator reads that log. */
    String logCommand(String service);

    /** The command with which an operator sees what overrides our definition. */
    String overridesCommand(String service);

    /** The commands with which an operator stops other tools' services, now and at boot. */
    String disableCommand(List<String> services);

    /** Loads the definitions, enables the services at boot, and starts them anew without waiting for their health. */
    Script restart(List<String> services);

    Script enable(String service);

    /** Ends the services until the next boot. One that is stopped or unknown is no error. */
    Script stop(List<String> services);

    /**
     * Stops the services and deletes their definitions and stamps, with any log that is ours alone. It can be repeated.
     * The manifest, and a definition that ours replaced, are left to the caller.
     */
    Script remove(List<String> services);

    /** What the kubelet and containerd must agree on. */
    String cgroupDriver();
}
