package provision.e2e;

import com.github.dockerjava.api.command.CreateContainerCmd;
import com.github.dockerjava.api.model.Capability;
import com.github.dockerjava.api.model.HostConfig;
import com.github.dockerjava.api.model.RestartPolicy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.utility.DockerImageName;

/** A container as lab/host/options defines it. */
final class HostContainer extends GenericContainer<HostContainer> {
    HostContainer(String image, String hostName, String address) {
        super(DockerImageName.parse(image));
        withImagePullPolicy(name -> false);
        withCreateContainerCmdModifier(
                command -> define(command.withHostName(hostName).withIpv4Address(address)));
    }

    private static void define(CreateContainerCmd command) {
        HostConfig host = command.getHostConfig();
        options().forEach((option, values) -> {
            switch (option) {
                case "--cap-add" ->
                    host.withCapAdd(values.stream().map(Capability::valueOf).toArray(Capability[]::new));
                case "--security-opt" -> host.withSecurityOpts(values);
                case "--device-cgroup-rule" -> host.withDeviceCgroupRules(values);
                case "--restart" -> host.withRestartPolicy(RestartPolicy.parse(values.get(0)));
                case "--cgroupns" -> host.withCgroupnsMode(values.get(0));
                case "--tmpfs" ->
                    host.withTmpFs(values.stream()
                            .map(value -> value.split(":", 2))
                            .collect(Collectors.toMap(mount -> mount[0], mount -> mount[1])));
                default ->
                    throw new IllegalStateException(
                            "HostContainer cannot translate " + option + " of lab/host/options");
            }
        });
    }

    private static Map<String, List<String>> options() {
        try {
            return Files.readAllLines(Lab.ROOT.resolve("lab/host/options")).stream()
                    .filter(line -> line.startsWith("--"))
                    .map(line -> line.split("=", 2))
                    .collect(Collectors.groupingBy(
                            option -> option[0], Collectors.mapping(option -> option[1], Collectors.toList())));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
