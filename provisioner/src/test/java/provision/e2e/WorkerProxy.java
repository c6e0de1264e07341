package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A worker's HAProxy, and whether its daemons are pointed at it. */
record WorkerProxy(LabHost worker) {
    static final String MANIFEST = "/etc/kubernetes/static-pods/provision-haproxy.yaml";
    static final String URL = "https://127.0.0.1:6444";

    /** Fills an empty folder with these artifacts, but with busybox as the HAProxy image. */
    static void breakImage(Path artifacts, Path copy) {
        String retag = """
                cp -rs "$1"/. "$2" && cd "$2" && rm images/haproxy.tar && mkdir .image && tar -C .image -xf images/busybox.tar
                sed -i s/busybox:/haproxy:/ .image/manifest.json && cd .image && tar -cf ../images/haproxy.tar *""";
        Completed.run(List.of("sh", "-ec", retag, "-", artifacts.toString(), copy.toString()))
                .output();
    }

    List<String> daemonsServers() {
        return worker.run("cd /etc/kubernetes; grep -ho 'https://.*' kubelet.conf kube-proxy.conf")
                .lines()
                .toList();
    }

    List<String> servers() {
        return having("");
    }

    List<String> down() {
        return having(",DOWN");
    }

    void awaitGone() {
        Await.until(
                "the proxy is gone",
                Duration.ofMinutes(1),
                () -> assertThat(worker.run("ss -lnt")).doesNotContain(":6444"));
    }

    private List<String> having(String field) {
        return worker.run("exec 3<>/dev/tcp/127.0.0.1/6445; printf 'GET /stats;csv HTTP/1.0\\r\\n\\r\\n' >&3; cat <&3")
                .lines()
                .filter(line -> line.startsWith("apiservers,node") && line.contains(field))
                .map(line -> line.split(",", -1)[1])
                .toList();
    }
}
