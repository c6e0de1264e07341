package provision.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import provision.addons.ObjectSets;
import provision.cluster.Flag;
import provision.cluster.Node;
import provision.diagnostic.Finding;
import provision.engine.Event;
import provision.engine.Request;
import provision.host.Script;
import provision.kube.Documents;
import provision.plan.Change;
import provision.plan.Machine;
import provision.plan.Resource;
import provision.plan.Site;
import provision.plan.Step;
import provision.plan.TextFile;
import provision.testing.Recorded;
import provision.testing.Sites;

/** Plants markers under generated names wherever a user can write one, and looks for them in all that comes out. */
class SecretsTest {
    private static final List<String> OWNERS = List.of("", "db", "oidc client", "registry", "hsm", "ldap bind", "s3");
    private static final List<String> WORDS = List.of(
            "password",
            "passwd",
            "pass",
            "pwd",
            "passphrase",
            "psk",
            "api key",
            "access key",
            "private key",
            "token",
            "secret",
            "credentials",
            "creds",
            "auth",
            "pin",
            "key data");
    private static final List<String> ENDINGS = List.of("", "", "prod", "2", "value");
    private static final Pattern PLACEHOLDER = Pattern.compile("NAME|VARIABLE|MARKER");
    private static final String MARK = "Zq7";

    private static final String HOSTS = """
            kube_control_plane: {hosts: {node1: {ansible_host: 127.0.0.11}}}
            kube_node: {hosts: {node1: }}
            all:
              vars:
            """;
    private static final String VARIABLES = """
            ansible_password: MARKER
            ansible_become_password: "{{ elsewhere }}"
            elsewhere: MARKER
            VARIABLE: MARKER
            app: {settings: {NAME: MARKER}, env: [{name: NAME, value: MARKER}], args: [--NAME, MARKER], db_password: MARKER}
            https_proxy: http://me:MARKER@proxy.test:3128
            kube_apiserver_extra_args: {NAME: MARKER, tls-private-key-file: /keys/tls.key}
            kubelet_extra_args: [--NAME=MARKER, --NAME=two words MARKER]
            kube_scheduler_extra_args: --v=2 --NAME=MARKER
            kube_proxy_extra_args: {NAME: "{{ plain }}"}
            plain: MARKER
            etcd_extra_vars: {VARIABLE: MARKER}
            kubelet_config: {staticPodURLHeader: {X-Mine: [MARKER]}, authorization: {mode: Webhook}}
            manifests: objects.yaml
            """;
    private static final String OBJECTS = """
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: shop, annotations: {example.test/NAME: MARKER}}
            spec:
              containers:
                - env: [{name: VARIABLE, value: MARKER}, {value: two words MARKER, name: VARIABLE}, {name: COLOUR, value: unnamed}]
                  args: [--NAME=MARKER, --NAME, MARKER, "postgres://me:MARKER@db.test/shop"]
            ---
            apiVersion: v1
            kind: ConfigMap
            metadata: {name: shop}
            data:
              NAME: MARKER
              app.ini: "[main]\\nNAME = MARKER\\n"
              app.json: '{"NAME": "MARKER"}'
            ---
            {apiVersion: v1, kind: Secret, metadata: {name: shop}, data: {word: Wk3bYQ==}}
            """;
    private static final String PLAYBOOK = """
            stages:
              - {name: prepare}
              - {name: binaries}
              - {name: runtime}
              - {name: certs}
              - {name: etcd}
              - {name: control-plane}
              - name: mine
                groups: all
                steps:
                  - copy: {content: "colour unnamed\\nNAME: MARKER\\nexport VARIABLE='MARKER'\\n", dest: /etc/a, mode: "0644"}
                  - template: {content: "{{ app.db_password | lower }}", dest: /etc/b, mode: "0644"}
                  - command: {cmd: "VARIABLE=MARKER login --NAME MARKER", always: true}
            """;

    private final FakeInstaller installer = new FakeInstaller();

    @TempDir
    Path folder;

    static IntStream seeds() {
        return IntStream.range(0, 12);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void noCommandShowsOrKeepsAMarker(int seed) throws IOException {
        Random random = new Random(seed);
        Path hosts = write("hosts.yaml", HOSTS + planted(VARIABLES, random).indent(4));
        write("objects.yaml", planted(OBJECTS, random));
        Path playbook = write("site.yaml", planted(PLAYBOOK, random));
        String extra = planted("VARIABLE=MARKER", random);
        installer.afterPreflight = SecretsTest::echo;

        StringBuilder screen = new StringBuilder();
        for (String command : List.of(
                "up --dry-run",
                "up -vv",
                "up -v --output json",
                "report",
                "inventory --list",
                "support-bundle " + folder.resolve("b.tar.gz"))) {
            Invocation run = run(command + " -i " + hosts + " --playbook " + playbook + " -e " + extra);
            assertThat(run.exit()).as("%s", run).isZero();
            screen.append(run.all());
        }

        assertThat(screen)
                .contains("--tls-private-key-file=/keys/tls.key", "mode: Webhook", "value: unnamed", "+colour unnamed");
        assertThat(leaks(screen + stateFolder() + bundle())).isEmpty();
        assertThat(bundle())
                .contains("create Deployment shop", "create /etc/a", "/keys/tls.key")
                .doesNotContain("unnamed");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void noErrorQuotesAMarker(int seed) throws IOException {
        Random random = new Random(seed);
        for (String place : List.of(
                "ansible_password: %s",
                "ansible_become_pass: \"{{ plain }}\"\nplain: %s", "kubelet_extra_args: {NAME: %s}")) {
            for (String value : List.of(
                    "'{{MARKER}}'",
                    "'{{ 1|MARKER }}'",
                    "'{{MARKER()}}'",
                    "'{%MARKER'",
                    "{MARKER}",
                    "*MARKER",
                    "!MARKER a",
                    "\"\\MARKER\"")) {
                if (place.contains("NAME") && value.equals("{MARKER}")) {
                    continue;
                }
                expectNoLeak(write(
                        "hosts.yaml",
                        HOSTS + planted(place.formatted(value), random).indent(4)));
            }
        }
        for (String line : List.of(
                "kubelet_extra_args: '--NAME={{MARKER}}'",
                "kubelet_extra_args: [--NAME, MARKER]",
                "https_proxy: 'http://me:{{MARKER}}@proxy.test'",
                "ansible_port: NAME=MARKER",
                "VARIABLE=MARKER:\nkube_version: []",
                "loadbalancer_apiserver: {address: lb.test, NAME MARKER}")) {
            expectNoLeak(write("hosts.yaml", HOSTS + planted(line, random).indent(4)));
        }
        for (String line : List.of(
                "VARIABLE=two MARKER", "VARIABLE='MARKER", "VARIABLE = MARKER", "ansible_password={{MARKER}}")) {
            expectNoLeak(write(
                    "hosts.ini", "[kube_control_plane]\nnode1 " + planted(line, random) + "\n[kube_node]\nnode1\n"));
        }
    }

    @Test
    void theRunsOfAReleaseThatMaskedLessLeakNothing() throws IOException {
        Path hosts = write("hosts.yaml", HOSTS + "    a: b\n");
        Path run = Files.createDirectories(folder.resolve(".provision/hosts/runs/0001"));
        String diff =
                "--- Deployment shop\n+++ Deployment shop\n@@ -1,2 +1,4 @@\n   - name: DB_PASSWORD\n+    value: Zq7a\n \n+  - unnamed";
        String drift = "`up` would update Deployment shop\n" + diff;
        String time = "2030-01-01T00:00:00Z";
        Files.write(
                run.resolve("journal.jsonl"),
                List.of(
                        Documents.json(Map.of("event", "run", "mode", "apply", "time", time)),
                        Documents.json(Map.of("event", "change", "stage", "manifests", "diff", diff, "time", time)),
                        Documents.json(
                                Map.of("event", "finding", "evidence", drift + "\nnext --psk=Zq7b", "time", time)),
                        "{\"event\":\"change\",\"diff\":\"+ unnamed"));
        String log = diff.indent(6) + "changed      manifests\n  seen:  "
                + drift.indent(9).stripLeading() + "  fix:   let `up` put it right\n";
        Files.write(
                run.resolve("run.log"),
                log.lines().map(line -> time + " " + line).toList());

        assertThat(run("report -i " + hosts).exit()).isZero();
        assertThat(run("support-bundle " + folder.resolve("b.tar.gz") + " -i " + hosts)
                        .exit())
                .isZero();

        assertThat(leaks(bundle() + Files.readString(run.resolve("report.html"))))
                .isEmpty();
        assertThat(bundle())
                .contains("changed      manifests", "would update Deployment shop", "fix:   let", "next --psk")
                .doesNotContain("unnamed");
    }

    private void expectNoLeak(Path hosts) throws IOException {
        Invocation preflight = run("preflight -i " + hosts);
        String listing = run("inventory --list -i " + hosts).all();

        assertThat(preflight.exit()).as(Files.readString(hosts)).isIn(2, 3);
        assertThat(leaks(preflight.all() + listing)).as(Files.readString(hosts)).isEmpty();
    }

    /** Hosts that need every change, with daemons that repeat their settings' values without the names. */
    private static void echo(Request request, Consumer<Event> listener) {
        Node node = request.cluster().nodes().get(0);
        List<Flag> flags =
                node.extraFlags().values().stream().flatMap(List::stream).toList();
        List<String> arguments = flags.stream().map(Flag::argument).toList();
        String said = flags.stream().map(Flag::value).collect(Collectors.joining("\n")) + "\n" + node.proxyEnvironment()
                + node.kubeletConfig().values();
        listener.accept(new Event.Found(
                "node", Finding.warning("service-unhealthy", "it died").seen(said)));
        listener.accept(
                new Event.Command(node.name(), Script.of("stamp", arguments).line(), false));

        Site site = Sites.of(1, 1).build();
        Machine made = site.machines().get(node.name());
        List<Resource> resources = new ArrayList<>(List.of(
                TextFile.of("/etc/unit", String.join("\n", arguments)),
                TextFile.of("/etc/config", Documents.yaml(node.kubeletConfig()))));
        request.stages().stream()
                .filter(stage -> stage.name().equals("mine"))
                .flatMap(stage -> stage.describe(site, made).steps().stream())
                .filter(Step.Converge.class::isInstance)
                .forEach(step -> resources.addAll(((Step.Converge) step).resources()));
        resources.addAll(ObjectSets.resources(site.withBlueprint(request.blueprint())));
        Recorded bare = Recorded.answers().present("step-file.sh", "wanted=0:0").elseAbsent();
        for (Resource resource : resources) {
            for (Change change : resource.compare(bare.to(resource.probes()))) {
                listener.accept(new Event.Command(node.name(), change.script().line(), false));
                listener.accept(new Event.Changed("mine", node.name(), change.description(), change.diff()));
            }
        }
    }

    private static String planted(String text, Random random) {
        return PLACEHOLDER.matcher(text).replaceAll(found -> {
            if (found.group().equals("MARKER")) {
                return MARK + Long.toString(random.nextLong() >>> 16, 36);
            }
            String words = Stream.of(OWNERS, WORDS, ENDINGS)
                    .map(choices -> choices.get(random.nextInt(choices.size())))
                    .collect(Collectors.joining(" "))
                    .strip();
            return switch (random.nextInt(found.group().equals("NAME") ? 4 : 3)) {
                case 0 -> words.replace(' ', '_');
                case 1 -> words.replace(' ', '_').toUpperCase(Locale.ROOT);
                case 2 ->
                    Pattern.compile(" (.)")
                            .matcher(words)
                            .replaceAll(letter -> letter.group(1).toUpperCase(Locale.ROOT));
                default -> words.replace(' ', '-');
            };
        });
    }

    private static List<String> leaks(String output) {
        return output.lines()
                .filter(line -> line.matches("(?i).*(" + MARK + "|Wk3b).*"))
                .distinct()
                .toList();
    }

    private Invocation run(String line) {
        return Invocation.with(installer, Map.of(), "", (Object[]) line.split(" "));
    }

    private String stateFolder() throws IOException {
        StringBuilder all = new StringBuilder();
        try (Stream<Path> files = Files.walk(folder.resolve(".provision"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                all.append(Files.readString(file));
            }
        }
        return all.toString();
    }

    private String bundle() throws IOException {
        try (InputStream in = new GZIPInputStream(Files.newInputStream(folder.resolve("b.tar.gz")))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    private Path write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }
}
