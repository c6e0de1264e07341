package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.testcontainers.containers.Container.ExecResult;
import org.testcontainers.images.builder.Transferable;

/** One host, seen through the Docker engine, so that a test does not depend on the SSH that it may have broken. */
record LabHost(String name, String address, HostContainer container) {
    private static final String SERVICES =
            "etcd kube-apiserver kube-controller-manager kube-scheduler containerd kubelet kube-proxy flanneld";

    private static final String MAIN_PID = """
            main_pid() {
              if [ -d /run/systemd/system ]; then
                systemctl show --value -p MainPID "$1"
              else
                initctl status "$1" | grep -oP 'start/running, process \\K\\d+' || echo 0
              fi
            }
            """;

    /** Runs a bash script as root, stopping at the first error, and returns its output. Fails the test if it fails. */
    String run(String script) {
        return attempt(script).output();
    }

    Completed attempt(String script) {
        try {
            ExecResult result = container.execInContainer("bash", "-ec", script);
            return new Completed(
                    "[" + name + "] " + script, result.getExitCode(), result.getStdout(), result.getStderr());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    void write(String path, String content) {
        container.copyFileToContainer(Transferable.of(content), path);
    }

    boolean listensOn(int port) {
        try (Socket socket = new Socket()) {
            socket.connect(new InetSocketAddress(address, port), 2000);
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    /** The arguments of a service's running process. */
    List<String> argumentsOf(String service) {
        return run(MAIN_PID + "tr '\\0' '\\n' </proc/$(main_pid " + service + ")/cmdline")
                .lines()
                .toList();
    }

    /** Type, mode, owner, size and modification time by path, less what a host writes by itself and the folders named. */
    Map<String, String> files(String... ignored) {
        String pruned = Stream.concat(
                        Stream.of(
                                "/proc",
                                "/sys",
                                "/dev",
                                "/run",
                                "/var/log",
                                "/var/lib/systemd",
                                "/var/lib/provision/snapshots",
                                "/etc/*-"),
                        Stream.of(ignored))
                .map(path -> "-path '" + path + "' -prune -o")
                .collect(Collectors.joining(" "));
        // These are written anew when a user comes and goes, so their content counts and not their time.
        String accounts =
                " -regex '/etc/\\(passwd\\|group\\|g?shadow\\|sub[ug]id\\)' -printf '%p\\t%M %u ' -exec cksum {} ';' -o";
        return pairs(run(
                "find / " + pruned + accounts + " -type d -printf '%p\\t%M %u\\n' -o -printf '%p\\t%M %u %s %T@\\n'"));
    }

    Map<String, String> serviceStarts() {
        return pairs(run(MAIN_PID + """
                for service in %s; do
                  start=$(cut -d ' ' -f 22 "/proc/$(main_pid $service)/stat") || continue
                  echo "$service\t$start"
                done""".formatted(SERVICES)));
    }

    private static Map<String, String> pairs(String lines) {
        return lines.lines()
                .map(line -> line.split("\t", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    }

    /** Ends every process and loses /run and the network's state. The address and the files stay. */
    void reboot() {
        container
                .getDockerClient()
                .restartContainerCmd(container.getContainerId())
                .withTimeout(10)
                .exec();
        awaitBoot();
    }

    /** Its kernel still accepts connections, and no process answers. */
    void freeze() {
        container
                .getDockerClient()
                .pauseContainerCmd(container.getContainerId())
                .exec();
    }

    void thaw() {
        container
                .getDockerClient()
                .unpauseContainerCmd(container.getContainerId())
                .exec();
    }

    void awaitBoot() {
        // No exec before init runs: under cgroup v2 a second process would keep the entry point from delegating.
        Await.until("sshd listens on " + name, () -> {
            if (!container.isRunning()) {
                throw new IllegalStateException(name + " stopped while booting:\n" + container.getLogs());
            }
            assertThat(listensOn(22)).isTrue();
        });
        Await.until(
                name + " admits users", () -> run("command -v initctl || systemctl is-active systemd-user-sessions"));
    }

    String knownHostsLine() {
        return address + " " + run("cut -d ' ' -f 1,2 /etc/ssh/ssh_host_ed25519_key.pub");
    }
}
