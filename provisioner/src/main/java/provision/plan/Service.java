package provision.plan;

import java.util.List;
import java.util.stream.Stream;
import provision.host.InitSystem;
import provision.host.ServiceSpec;

/**
 * A daemon that should be running and ready.
 *
 * @param inputs the files that it reads at start-up, besides its definition: when one changes it is restarted
 */
public record Service(ServiceSpec spec, List<String> inputs, Expectation ready) {
    public String name() {
        return spec.name();
    }

    /** Its definition, its binary and its other inputs. */
    public List<String> allInputs(InitSystem init) {
        return Stream.concat(
                        Stream.of(init.definitionPath(name()), spec.command().get(0)), inputs.stream())
                .distinct()
                .toList();
    }
}
