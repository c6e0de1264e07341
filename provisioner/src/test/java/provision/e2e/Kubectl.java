package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Stock kubectl: the judge of what a cluster really does. */
record Kubectl(Path artifacts, Path kubeconfig) {
    private static final String IMAGE = "lab.invalid/busybox:1.37.0";

    /** Returns the output. Fails the test if kubectl fails. */
    String run(String... arguments) {
        return attempt(arguments).output();
    }

    Completed attempt(String... arguments) {
        List<String> words = new ArrayList<>(List.of(
                artifacts.resolve("kubectl").toString(),
                "--kubeconfig=" + kubeconfig,
                "--cache-dir=" + kubeconfig.resolveSibling("kubectl-cache"),
                "--request-timeout=20s"));
        words.addAll(List.of(arguments));
        return Completed.run(words);
    }

    String field(String object, String jsonPath) {
        return run("get", object, "-o", "jsonpath={" + jsonPath + "}");
    }

    /** Waits until the cluster has exactly these nodes, all of them Ready. */
    void awaitReadyNodes(String... names) {
        String states =
                "jsonpath={range .items[*]}{.metadata.name}={.status.conditions[?(@.type=='Ready')].status} {end}";
        Await.until(
                "the nodes are Ready",
                () -> assertThat(run("get", "nodes", "-o", states).split(" "))
                        .containsExactlyInAnyOrderElementsOf(
                                Stream.of(names).map(name -> name + "=True").toList()));
    }

    /**
     * Starts a pod on the node, and a Service of the same name. The pod logs "NAME started" and answers HTTP on port
     * 80 with "hello from NAME". It uses the image that the verify stage delivers.
     */
    void serve(String name, String node) {
        String script =
                "echo hello from %1$s >/tmp/index.html; echo %1$s started; exec httpd -f -h /tmp".formatted(name);
        // Pods are refused until the controller manager has made this account.
        Await.until("the default service account exists", () -> run("get", "serviceaccount/default"));
        run(
                "run",
                name,
                "--image=" + IMAGE,
                "--image-pull-policy=Never",
                "--port=80",
                "--expose",
                "--overrides={\"spec\":{\"nodeName\":\"" + node + "\"}}",
                "--",
                "sh",
                "-c",
                script);
        Await.until(
                "pod " + name + " is ready",
                () -> assertThat(field("pod/" + name, ".status.containerStatuses"))
                        .contains("\"ready\":true"));
    }

    /** Waits until a pod gets the page of a Service, asking for it by name. Both come from {@link #serve}. */
    void awaitPage(String pod, String service) {
        Await.until(
                pod + " reaches " + service,
                () -> assertThat(run("exec", pod, "--", "timeout", "5", "wget", "-qO-", "http://" + service + "/"))
                        .isEqualTo("hello from " + service));
    }

    /** The whole name of our context for a host, the load balancer or the tunnel. */
    String context(String entrance) {
        return run("config", "get-contexts", "-o", "name")
                .lines()
                .filter(name -> name.startsWith(entrance + "@"))
                .findFirst()
                .orElseThrow();
    }
}
