package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;
import provision.diagnostic.Secret;
import provision.ssh.Connector;
import provision.ssh.Prompter;
import provision.ssh.Shell;
import provision.ssh.ShellWords;
import provision.ssh.SshConnector;
import provision.ssh.SshOptions;
import provision.ssh.SshTarget;

/** An operator with a home folder and maybe a terminal, who connects to lab hosts through the product's connector. */
final class SshOperator implements Prompter, AutoCloseable {
    static final String PASSWORD = "s3cret 'é\" $x";

    final List<String> questions = new CopyOnWriteArrayList<>();
    final Map<String, String> environment = new HashMap<>();
    final Path knownHosts;
    boolean acceptNewHostKeys;
    /** What is typed at every question; null for an operator without a terminal. */
    String answer;

    private final Lab lab;
    private final Path home;
    private final List<Connector> connectors = new ArrayList<>();

    SshOperator(Lab lab, Path home) throws IOException {
        this.lab = lab;
        this.home = home;
        this.knownHosts = Files.copy(lab.knownHosts(), home.resolve("known_hosts"));
        environment.put("PATH", System.getenv("PATH"));
    }

    /** Adds a user who has the lab's key and {@link #PASSWORD}. */
    static void addUser(LabHost host, String user, String... sudoers) {
        host.run("""
                useradd -m %1$s
                install -D -o %1$s /root/.ssh/authorized_keys /home/%1$s/.ssh/authorized_keys
                echo %2$s | chpasswd
                echo %3$s >/etc/sudoers.d/%1$s""".formatted(
                        user, ShellWords.quote(user + ":" + PASSWORD), ShellWords.quote(String.join("\n", sudoers))));
    }

    /** Root on node1, with the lab's key. */
    Target target() {
        return new Target(lab.host("node1").address()).key(lab.key());
    }

    /** The same on a second sshd with these settings, which logs to /run/sshd-PORT.log. */
    Target sshd(int port, String... settings) {
        String options = Stream.of(settings)
                .map(setting -> "-o " + ShellWords.quote(setting))
                .collect(Collectors.joining(" "));
        lab.host("node1")
                .run("/usr/sbin/sshd -p %1$d -o PidFile=/run/sshd-%1$d.pid -E /run/sshd-%1$d.log %2$s"
                        .formatted(port, options));
        Await.until("sshd listens", () -> lab.host("node1").run("ss -Hltn sport = :" + port + " | grep -q ."));
        return target().port(port);
    }

    Path newKey(String name, String... options) {
        Path file = home.resolve(name);
        Completed.run(Stream.concat(Stream.of("ssh-keygen", "-q", "-f", file.toString()), Stream.of(options))
                        .toList())
                .output();
        return file;
    }

    void configure(String text) throws IOException {
        Path file = Files.createDirectories(home.resolve(".ssh")).resolve("config");
        Files.setPosixFilePermissions(Files.writeString(file, text), PosixFilePermissions.fromString("rw-------"));
    }

    Path authorize(Path key) throws IOException {
        lab.host("node1")
                .run("echo " + ShellWords.quote(Files.readString(Path.of(key + ".pub")))
                        + " >>/root/.ssh/authorized_keys");
        return key;
    }

    Connector.Connections connect(List<Target> targets) {
        Connector connector = new SshConnector(
                new SshOptions(knownHosts, acceptNewHostKeys, this, home, environment, line -> {}),
                home.resolve("ssh_config"));
        connectors.add(connector);
        return connector.connect(
                IntStream.range(0, targets.size())
                        .mapToObj(i -> targets.get(i).named("host" + i))
                        .toList(),
                32);
    }

    Shell shell(Target target) {
        Connector.Connections connections = connect(List.of(target));
        assertThat(connections.findings()).isEmpty();
        Shell shell = connections.shells().get("host0");
        assertThat(shell.run("id -u", Duration.ofSeconds(20)).stdout()).isEqualTo("0\n");
        return shell;
    }

    /** The one error that the host gives, which must have this id and evidence, a fix and an origin. */
    Finding fails(Target target, String id, String... evidence) {
        Connector.Connections connections = connect(List.of(target));
        assertThat(connections.shells()).isEmpty();
        assertThat(connections.findings()).hasSize(1);
        Finding finding = connections.findings().get(0);
        assertThat(finding.id()).as("%s", finding).isEqualTo(id);
        assertThat(finding.host()).isEqualTo("host0");
        assertThat(finding.evidence()).contains(evidence);
        assertThat(finding.fix()).isNotBlank();
        assertThat(finding.from()).isNotNull();
        assertThat(finding.toString()).doesNotContain(PASSWORD);
        return finding;
    }

    @Override
    public boolean interactive() {
        return answer != null;
    }

    @Override
    public Optional<Secret> secret(String question) {
        questions.add(question);
        return Optional.of(new Secret(answer));
    }

    @Override
    public boolean confirm(String question) {
        questions.add(question);
        return answer.equals("yes");
    }

    @Override
    public void close() {
        connectors.forEach(Connector::close);
    }

    /** A host's entry in an inventory. */
    static final class Target {
        private final String address;
        private Integer port;
        private String user = "root";
        private Secret password;
        private Path key;
        private boolean become = true;
        private Secret sudoPassword;
        private List<String> arguments = List.of();
        private List<SshTarget> jumps = List.of();

        Target(String address) {
            this.address = address;
        }

        Target port(int value) {
            port = value;
            return this;
        }

        Target user(String value) {
            user = value;
            return this;
        }

        Target password(String value) {
            password = new Secret(value);
            return this;
        }

        Target key(Path value) {
            key = value;
            return this;
        }

        Target withoutSudo() {
            become = false;
            return this;
        }

        Target sudoPassword(String value) {
            sudoPassword = new Secret(value);
            return this;
        }

        Target arguments(String... words) {
            arguments = List.of(words);
            return this;
        }

        Target through(Target bastion) {
            jumps = List.of(bastion.named("bastion"));
            return this;
        }

        SshTarget named(String name) {
            Map<String, Origin> origins = Stream.of(
                            "", "ansible_password", "ansible_become_password", "ansible_ssh_private_key_file")
                    .collect(Collectors.toMap(variable -> variable, variable -> new Origin("hosts.yaml", 7, variable)));
            return new SshTarget(
                    name, address, port, user, password, key, become, sudoPassword, arguments, jumps, origins);
        }
    }
}
