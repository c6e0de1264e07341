package provision.inventory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;

class TemplateTest {
    private static final Path CASES = Path.of("src/test/resources/templates");

    @TempDir
    Path folder;

    @TestFactory
    Stream<DynamicTest> agreesWithAnsible() {
        Inventory.Host host = Inventory.read(List.of(CASES.resolve("hosts.yaml")), List.of())
                .hosts()
                .get(1);
        Value.Mapping recorded = (Value.Mapping) YamlFile.read(CASES.resolve("ansible.json"));
        return host.variables().keySet().stream()
                .filter(name -> name.startsWith("t_"))
                .map(name -> dynamicTest(
                        name,
                        () -> assertThat(value(host, name)).as(name).isEqualTo(PlainData.of(recorded.get(name)))));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            {{ range4 | ipaddr('net') | ipaddr(3) | ipaddr('address') }};  10.233.0.3
            {{ range4 | ansible.utils.ipaddr(-2) }};                       10.233.63.254/18
            {{ range4 | ipaddr('netmask') }} {{ 'x' | ipaddr }};           255.255.192.0 False
            v{{ release }};                                                v1.30
            """)
    void evaluates(String template, String expected) throws IOException {
        assertThat(value(host(template), "x")).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            {{ relaese }};                          template-undefined; did you mean release?
            {{ absent | lower }};                   template-undefined; uses absent
            {{ absent + 1 }};                       template-undefined; uses absent
            {% if absent %}a{% endif %};            template-undefined; uses absent
            {{ absent | default(other) }};          template-undefined; uses other
            {{ absent.split('.') }};                template-undefined; uses absent
            {{ groups['absent'][0] }};              template-undefined; the key absent
            {{ hostvars['node9'].ip }};             template-undefined; the key node9
            {{ ansible_default_ipv4.address }};     template-undefined; facts are not gathered
            {{ back | default('a') }};              template-cycle;     x uses back uses x
            {{ release | password_hash('md5') }};   inventory-template; the filter password_hash is not known
            {{ release is shiny }};                 inventory-template; the test shiny is not known
            {{ query('env', 'A') }};                inventory-template; the function query is not known
            {{ lookup('pipe', 'date') }};           inventory-template; the lookup pipe is not supported
            {{ range4.getClass() }};                inventory-template; the method getClass is not known
            {{ lookup('file', 'absent') }};         file-unreadable;    does not exist
            {{ release;                             inventory-template; never closed
            {{ release + }};                        inventory-template; not valid Jinja
            {{ release release }};                  inventory-template; not valid Jinja
            {% if true %}a;                         inventory-template; not valid Jinja
            {% include 'a' %};                      inventory-template; cannot be included
            """)
    void namesTheFaultAndItsLine(String template, String id, String words) throws IOException {
        Inventory.Host host = host(template);

        Finding finding = fault(() -> value(host, "x"));

        assertThat(finding.toString()).contains(id, words, "hosts.yaml:6 (x)");
    }

    @Test
    void rendersAFileAndCountsItsLines() throws IOException {
        Scope scope = host("a").scope();
        Origin file = new Origin("motd.j2", 0, "");

        assertThat(scope.render("{% if x %}\n{{ inventory_hostname }}{{ '\\n' }}\n{% endif %}\nend\n", file))
                .isEqualTo(new Scope.Rendered("node1\n\nend\n", false));
        assertThat(scope.render("{{ ansible_password | upper }}", file)).isEqualTo(new Scope.Rendered("HUNTER2", true));
        for (String faulty : List.of("{{ absent }}", "{{ absent | lower }}", "{{ x | absent }}")) {
            assertThat(fault(() -> scope.render("one\n{{ x }}\n" + faulty + "\n", file))
                            .from())
                    .hasToString("motd.j2:3");
        }
    }

    private static Finding fault(Runnable step) {
        return catchThrowableOfType(Failure.class, step::run).findings().get(0);
    }

    private static Object value(Inventory.Host host, String name) {
        return PlainData.of(host.scope().evaluate(host.variables().get(name)).value());
    }

    private Inventory.Host host(String template) throws IOException {
        Path file = Files.writeString(folder.resolve("hosts.yaml"), """
                all:
                  hosts: {node1: }
                  vars:
                    range4: 10.233.0.0/18
                    release: 1.30
                    x: "%s"
                    back: "{{ x }}"
                    ansible_password: hunter2
                """.formatted(template));
        return Inventory.read(List.of(file), List.of()).hosts().get(0);
    }
}
