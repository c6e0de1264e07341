package provision.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import provision.diagnostic.Finding;
import provision.diagnostic.Secret;
import provision.engine.Request;
import provision.engine.Task;
import provision.ssh.Prompter;
import provision.ssh.SshTarget;
import provision.testing.FileServer;

class CliTest {
    private final FakeInstaller installer = new FakeInstaller();
    private final List<String> out = new ArrayList<>();
    private final List<String> err = new ArrayList<>();
    private final Deque<String> answers = new ArrayDeque<>();

    @TempDir
    Path folder;

    private Path inventory;

    @BeforeEach
    void writeInventory() throws IOException {
        inventory = Files.writeString(folder.resolve("hosts.yaml"), """
                all:
                  hosts:
                    node1: {ansible_host: 127.0.0.11}
                    node2: {ansible_host: 127.0.0.12}
                    spare: {ansible_host: 127.0.0.13}
                  children:
                    kube_control_plane: {hosts: {node1: }}
                    kube_node: {hosts: {node1: , node2: }}
                """);
    }

    @Test
    void upEndsWithTheKubeconfig() {
        assertThat(run("up -i INV")).isZero();
        assertThat(text())
                .endsWith("Next: export KUBECONFIG=" + folder.resolve(".provision/hosts/kubeconfig"))
                .doesNotContain("write /etc", "Still to do");
        assertThat(folder.resolve(".provision/hosts/runs/0001/run.log"))
                .content()
                .contains("write /etc/etcd");
    }

    @Test
    void fetchWithAnArchitectureAsksNoHostAndSaysWhatIsLacking() throws IOException {
        try (FileServer server = new FileServer()) {
            Path mirrors = Files.writeString(folder.resolve("mirrors.yaml"), FileServer.mirrors(server.url()));
            assertThat(run("fetch -i INV --arch sparc -e @" + mirrors)).isEqualTo(2);
            assertThat(run("fetch -i INV --arch aarch64 -e kube_version=1.30 -e @" + mirrors))
                    .isEqualTo(3);
            assertThat(text())
                    .containsOnlyOnce("error[download-not-found]")
                    .doesNotContain("architecture-assumed")
                    .containsPattern("then: +provision fetch .*-i .* -e @");
            assertThat(server.requests)
                    .contains("/release/v1.30.14/bin/linux/arm64/kubelet", "/v2/flannel-io/flannel/manifests/v0.28.9")
                    .noneMatch(path -> path.contains("amd64"));
        }
    }

    @Test
    void optionsReachTheEngine() {
        answers.addAll(List.of("pw", ""));
        assertThat(run("up -i INV --stage runtime --stage node -l node2 -f 3 -u ops -kK --skip-check drift,pod-mtu"))
                .isZero();
        Request request = installer.requests.get(0);
        assertThat(installer.ran).containsExactly(new Task("runtime", "node2"), new Task("node", "node2"));
        assertThat(request.named()).isTrue();
        assertThat(request.forks()).isEqualTo(3);
        assertThat(request.waivers()).containsExactlyInAnyOrder("drift", "pod-mtu");
        SshTarget target = request.cluster().nodes().get(1).ssh();
        assertThat(target.user()).isEqualTo("ops");
        assertThat(target.becomePassword()).isEqualTo(new Secret("pw"));
    }

    @Test
    void retryRunsOnlyWhatFailedAndSaysWhatRemains() {
        installer.failing.add(new Task("node", "node2"));
        assertThat(run("up -i INV")).isEqualTo(1);
        assertThat(text()).contains("then:  provision retry -i " + inventory);

        installer.failing.clear();
        assertThat(run("up -i INV --dry-run")).isZero();
        assertThat(run("stages -i INV")).isZero();
        assertThat(text()).containsPattern("failed: +node2");

        assertThat(run("retry -i INV")).isZero();
        assertThat(installer.ran).containsExactly(new Task("node", "node2"));
        assertThat(installer.requests.get(2).hosts()).containsExactly("node2");
        assertThat(text()).contains("blocked    network on node1, node2").endsWith("provision up -i " + inventory);

        assertThat(run("retry -i INV")).isZero();
        assertThat(text()).contains("no stage failed", "Still to do");
        assertThat(installer.requests).hasSize(3);
    }

    @Test
    void retryOfAClusterWideStageTakesAllHosts() {
        installer.failing.add(new Task("verify", null));
        run("up -i INV");
        assertThat(run("retry -i INV")).isEqualTo(1);
        assertThat(installer.ran).containsExactly(new Task("verify", null));
        assertThat(installer.requests.get(1).hosts()).containsExactly("node1", "node2");
    }

    @Test
    void retryNamesAFailureOutsideTheLimit() {
        installer.failing.add(new Task("node", "node2"));
        run("up -i INV");
        assertThat(run("retry -i INV -l node1")).isZero();
        assertThat(text()).contains("within --limit", "failed     node on node2");
        assertThat(installer.requests).hasSize(1);
    }

    @Test
    void retrySaysWhyThereIsNothingToDo() {
        assertThat(run("retry -i INV")).isZero();
        assertThat(text()).contains("no run of \"up\" is recorded");
        assertThat(folder.resolve(".provision")).doesNotExist();
    }

    @Test
    void retryAfterARefusalRunsPreflightAgain() {
        installer.preflightFindings.add(Finding.error("port-in-use", "taken").on("node1"));
        assertThat(run("up -i INV")).isEqualTo(3);
        assertThat(run("retry -i INV --output json")).isEqualTo(3);
        assertThat(text()).contains("port-in-use", "\"ok\":false");
        assertThat(run("retry -i INV")).isEqualTo(3);

        installer.preflightFindings.clear();
        assertThat(run("retry -i INV")).isZero();
        assertThat(text()).endsWith("provision up -i " + inventory);
        assertThat(installer.requests.get(3).mode()).isEqualTo(Request.Mode.PREFLIGHT);
    }

    @Test
    void retryOfAFailedStageDoesNotLeaveOutTheHostThatWasRefusedSince() {
        installer.failing.add(new Task("node", "node2"));
        run("up -i INV");
        installer.preflightFindings.add(Finding.error("port-in-use", "taken").on("node1"));
        run("up -i INV");

        run("retry -i INV");

        assertThat(installer.requests.get(2).hosts()).containsExactly("node1", "node2");
    }

    @ParameterizedTest
    @CsvSource({"up, 3", "kubeconfig, 3", "reset --yes, 0", "certs --renew, 0"})
    void aKubeconfigThatDoesNotParseIsNamedAndKept(String command, int exit) throws IOException {
        String typo = "users:\n- name: me\n user: {token: hunter2}\n";
        Path file = Files.writeString(
                Files.createDirectories(folder.resolve(".provision/hosts")).resolve("kubeconfig"), typo);

        assertThat(run(command + " -i INV")).isEqualTo(exit);

        assertThat(text()).contains("kubeconfig-invalid", "line 3").doesNotContain("hunter2");
        assertThat(file).hasContent(typo);
    }

    @Test
    void theNextCommandIsQuotedAndHoldsNoSecret() throws IOException {
        installer.preflightFindings.add(Finding.error("x", "y").then("provision up --stage etcd"));
        run("up -i INV -e ansible_password=hunter2 -l all:!spare");
        assertThat(text())
                .contains("then:  provision up --stage etcd -i " + inventory + " --limit 'all:!spare' -e <as before>");
        Path run = folder.resolve(".provision/hosts/runs/0001");
        assertThat(text() + Files.readString(run.resolve("run.log")) + Files.readString(run.resolve("journal.jsonl")))
                .doesNotContain("hunter2");
    }

    @Test
    void jsonHasStagesChangesAndTheSummaryLast() throws IOException {
        assertThat(run("up -i INV --stage etcd --dry-run --output json")).isZero();
        assertThat(json()).extracting(line -> line.get("event").asText()).containsSubsequence("change", "stage");
        assertThat(last().get("changed").asInt()).isOne();

        assertThat(run("up -i INV --stage etcd --dry-run --exit-code --output json"))
                .isEqualTo(5);
        assertThat(last().get("ok").asBoolean()).isTrue();
        assertThat(run("up -i INV --exit-code")).isEqualTo(2);

        run("up -i INV --stage runtime --output=json");
        assertThat(json())
                .filteredOn(line -> line.get("event").asText().equals("stage"))
                .extracting(line ->
                        line.get("stage").asText() + " " + line.get("seconds").asDouble())
                .containsExactly("runtime 1.2", "runtime 1.2");
        assertThat(last().get("changed").asInt()).isEqualTo(2);
        assertThat(last().get("ok").asBoolean()).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            upp -i INV                           | usage                 | did you mean "up"?
            up -i INV --dryrun                   | usage                 | did you mean --dry-run?
            up -i INV --password=hunter2         | usage                 | no option --password
            up -i INV -e a=b password=hunter2    | usage                 | -e before each variable
            up -i INV -e                         | usage                 | --extra-vars needs a value
            up -i INV -f many                    | usage                 | --forks N
            up -i INV -f 0                       | usage                 | at least 1
            up -i INV --dry-run --preflight-only | usage                 | exclude each other
            access grant ann -i INV              | usage                 | --role and --to
            access revoke -i INV                 | usage                 | needs a name
            access revoke ann -n shop -i INV     | usage                 | go with access grant
            access grant a --role r --to f --ttl 30 -i INV | usage       | no length of time
            access grant a --role r --to f --namespace= -i INV | usage   | cannot be a namespace
            rotate sa -i INV                     | usage                 | service-account
            backup here --keep 0 -i INV          | usage                 | 1 or more
            restore -i INV                       | usage                 | --list
            restore INV --identity hunter2 -i INV | usage                | not a key itself
            up hosts.yaml                        | usage                 | put -i before
            -i INV up                            | usage                 | must come after a command
            up                                   | usage                 | no inventory
            up -i INV --stage ectd               | stage-unknown         | did you mean "etcd"?
            up -i INV --stage etcd -l node2      | stage-no-hosts        | widen --limit
            up -i INV -l spare                   | limit-outside-cluster | node1, node2
            exec -i INV apt-get -y upgrade       | usage                 | must come last, after --
            up -i INV -k                         | password-prompt       | ansible_password
            """)
    void badUsageIsAFindingInBothFormats(String arguments, String id, String advice) throws IOException {
        assertThat(run(arguments)).isEqualTo(2);
        assertThat(String.join("\n", err)).contains("error[" + id + "]", advice).doesNotContain("hunter2");

        assertThat(run(arguments + " --output json")).isEqualTo(2);
        assertThat(json().get(0).get("id").asText()).isEqualTo(id);
        assertThat(last().get("errors").asInt()).isEqualTo(1);
        assertThat(installer.requests).isEmpty();
    }

    @Test
    void aMissingInventoryIsNamed() throws IOException {
        assertThat(run("preflight -i INV.gone --output json")).isEqualTo(2);
        assertThat(json().get(0).toString()).contains("hosts.yaml.gone");
        assertThat(last().get("ok").asBoolean()).isFalse();
    }

    @Test
    void anUnusableStateFolderStopsTheRunBeforeItConnects() {
        assertThat(run("up -i INV --state-dir INV/state")).isEqualTo(3);
        assertThat(text()).contains("error[state-folder-unusable]");
        assertThat(installer.requests).isEmpty();
    }

    @Test
    void aBugIsAFindingWithItsTraceInTheLogOnly() throws IOException {
        installer.duringStage = () -> {
            throw new IllegalStateException("boom");
        };
        assertThat(run("up -i INV --output json")).isEqualTo(1);
        assertThat(text() + err).contains("internal-error").doesNotContain("boom", "CliTest");
        assertThat(Path.of(last().get("log").asText())).content().contains("boom", "at provision.cli.CliTest");
    }

    @Test
    void anInterruptSaysHowToGoOnAndLeavesTheStageToRetry() {
        installer.duringStage = () -> {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("channel closed");
        };
        int exitCode = run("up -i INV");
        assertThat(Thread.interrupted()).isTrue();
        assertThat(exitCode).isEqualTo(130);
        assertThat(text()).contains("Interrupted").endsWith("Next: provision up -i " + inventory);

        installer.duringStage = () -> {};
        run("retry -i INV");
        assertThat(installer.ran).containsExactly(new Task("prepare", "node1"));
    }

    @Test
    void anUnknownWaiverIsRefusedBeforeAnythingRuns() {
        assertThat(run("up -i INV --skip-check componnet-flag")).isEqualTo(2);
        assertThat(String.join("\n", err)).contains("did you mean \"component-flag\"?", "provision checks");
        assertThat(installer.requests).isEmpty();
    }

    @Test
    void aWaiverThatHadNoEffectSaysSo() {
        installer.failing.add(new Task("node", "node2"));
        assertThat(run("up -i INV --skip-check service-unhealthy")).isEqualTo(1);
        assertThat(text()).contains("--skip-check cannot waive this");
    }

    @Test
    void checksAndExplainNeedNoInventory() throws IOException {
        assertThat(run("checks")).isZero();
        assertThat(text()).contains("ssh-auth-method", "go-link-memory");
        assertThat(run("explain error[drift]: --output json")).isZero();
        assertThat(json().get(0).get("id").asText()).isEqualTo("drift");
        assertThat(last().get("ok").asBoolean()).isTrue();
        assertThat(run("explain host-key")).isEqualTo(2);
        assertThat(String.join("\n", err)).contains("did you mean", "ssh-host-key-changed");
        assertThat(run("explain")).isEqualTo(2);
    }

    @Test
    void explainReadsAFileOrStdinAndSaysWhenItKnowsNothing() throws IOException {
        assertThat(run("explain --log INV")).isZero();
        assertThat(text()).startsWith("No known failure was recognised");
        assertThat(run("explain --log INV.absent")).isEqualTo(2);
        assertThat(String.join("\n", err)).contains("file-unreadable", "hosts.yaml.absent");
        InputStream before = System.in;
        System.setIn(new ByteArrayInputStream("Missing sudo password".getBytes(StandardCharsets.UTF_8)));
        try {
            assertThat(run("explain --log - --output json")).isZero();
        } finally {
            System.setIn(before);
        }
        assertThat(json().get(0).get("id").asText()).isEqualTo("sudo-password-missing");
        assertThat(last().get("errors").asInt()).isEqualTo(1);
    }

    @Test
    void helpHasExamplesAndNeedsNoInventory() {
        assertThat(run("--help")).isZero();
        assertThat(text()).contains("Examples:", "retry", "Exit codes");
        assertThat(run("up --help")).isZero();
        assertThat(text()).contains("--known-hosts", "provision up -i hosts.yaml --stage");
        assertThat(run("--version")).isZero();
        assertThat(text()).startsWith("provision ");
    }

    private int run(String arguments) {
        out.clear();
        err.clear();
        Prompter prompter = new Prompter() {
            @Override
            public boolean interactive() {
                return true;
            }

            @Override
            public Optional<Secret> secret(String question) {
                return Optional.ofNullable(answers.poll()).map(Secret::new);
            }

            @Override
            public boolean confirm(String question) {
                return false;
            }
        };
        Surroundings surroundings = new Surroundings(
                out::add, err::add, prompter, Map.of("HOME", folder.toString()), Clock.systemUTC(), null);
        List<String> words = Stream.of(arguments.split(" "))
                .map(word -> word.replace("INV", inventory.toString()))
                .toList();
        return new Cli(surroundings, installer, words).run();
    }

    private String text() {
        return String.join("\n", out);
    }

    private List<JsonNode> json() throws IOException {
        List<JsonNode> lines = new ArrayList<>();
        ObjectMapper mapper = new ObjectMapper();
        for (String line : text().lines().toList()) {
            lines.add(mapper.readTree(line));
        }
        return lines;
    }

    private JsonNode last() throws IOException {
        JsonNode last = json().get(out.size() - 1);
        assertThat(last.get("event").asText()).isEqualTo("summary");
        return last;
    }
}
