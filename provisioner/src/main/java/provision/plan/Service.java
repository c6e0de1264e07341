package provision.plan;

import java.util.List;
import java.util.stream.Stream;
import provision.host.FileState;
import provision.host.InitSystem;
import provision.host.ServiceSpec;

/**
 * A daemon that should be running and ready.
 *
 * @param inputs the files that it reads at start-up, besides its definition: when one changes it is restarted
 * @param files those of them that are written together with its definition
 */
public record Service(ServiceSpec spec, List<String> inputs, Expectation ready, List<Resource> files) {
    public Service(ServiceSpec spec, List<String> inputs, Expectation ready) {
        this(spec, inputs, ready, List.of());
    }

    /** What is written before it starts. The definition is last, so that it never names a file that is not there. */
    public List<Resource> resources(Machine host) {
        TextFile definition = TextFile.definition(host.init(), spec);
        // An earlier release wrote secrets into it, which a diff would show.
        TextFile shown = host.facts().outdated().contains(name())
                ? TextFile.secret(definition.name(), definition.content())
                : definition;
        return Stream.concat(files.stream(), Stream.of(secrets(), shown)).toList();
    }

    /** With the last of them the file is emptied and not deleted, so that a rollback can bring it back. */
    private Resource secrets() {
        String path = spec.secretsPath();
        return Resource.of(
                path,
                FileState.withContent(path),
                held -> spec.secrets().isEmpty() && held.isEmpty()
                        ? List.of()
                        : TextFile.secret(path, spec.secrets().render()).against(held));
    }

    public Service as(ServiceSpec.Account user) {
        return new Service(spec.as(user), inputs, ready, files);
    }

    public String name() {
        return spec.name();
    }

    /** Its definition, its binary and its other inputs. */
    public List<String> allInputs(InitSystem init) {
        return Stream.concat(
                        Stream.of(init.definitionPath(name()), spec.command().get(0), spec.secretsPath()),
                        inputs.stream())
                .distinct()
                .toList();
    }
}
