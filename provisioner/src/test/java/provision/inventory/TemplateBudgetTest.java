package provision.inventory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import provision.diagnostic.Origin;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TemplateBudgetTest {
    private static final Origin FILE = new Origin("motd.j2", 0, "");

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'{{ @ }}{{ @ }}'",
                "'{{ @ ~ @ }}'",
                "['{{ @ }}', '{{ @ }}']",
                "{a: '{{ @ }}', b: '{{ @ }}'}",
                "'{{ [@, @] }}'"
            })
    void variablesThatDoubleAreRefused(String doubling) throws IOException {
        Inventory.Host host = read("h", chain(40, doubling)).hosts().get(0);

        assertThatThrownBy(() -> host.scope().evaluate(host.variables().get("v40")))
                .hasMessage("template-too-large: v40 is too costly to evaluate");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{% for a in range(9999) %}{% for b in range(9999) %}{% for c in range(9999) %}{% endfor %}{% endfor %}{% endfor %}",
                "{% set r = range(999) %}{% for a in r %}{% for b in r %}{% for c in r %}{{ c }}{% endfor %}{% endfor %}{% endfor %}",
                "{{ range(1000000000) | length }}",
                "{{ range(100000000000) | length }}",
                "{{ '%999999999s' | format('a') }}",
                "{{ 'a' | center(999999999) }}",
                "{{ 'a' | indent(width=999999999) }}",
                "{{ [1] | batch(999999999, 0) }}",
                "{{ [1] | slice(999999999) }}",
                "{{ 1.5 | round(999999999) }}",
                "{% set s = 'a' | center(50000) %}{{ s | replace(' ', s) }}",
                "{% set s = 'a' | center(50000) %}{{ s.replace('', s) }}",
                "{% set s = 'a' | center(50000) %}{{ s | regex_replace(' ', s) }}",
                "{% set s = 'a' | center(50000) %}{{ range(50000) | join(s) }}",
                "{% set s = 'a' | center(50000) %}{{ s.join(s) }}",
                "{% set s = 'a' | center(50000) %}{% for a in range(9999) %}{{ s }}{% endfor %}",
                "{% set n = namespace(s='ab') %}{% for a in range(99) %}{% set n.s = n.s ~ n.s %}{% endfor %}",
                "{% set n = namespace(s=[1]) %}{% for a in range(99) %}{% set n.s = [n.s, n.s] %}{% endfor %}",
                "{% set n = namespace(s=half) %}{% for a in range(99) %}{% set n.s = n.s * n.s %}{% endfor %}",
                "{% set l = [1] %}{% for a in range(99) %}{% do l.extend(l) %}{% endfor %}",
                "{{ 'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa' is match('(.*a){25}b') }}"
            })
    void aCostlyTemplateIsRefused(String template) throws IOException {
        Scope scope = read("h", "    half: 1.5\n").hosts().get(0).scope();

        assertThatThrownBy(() -> scope.render(template, FILE)).hasMessageStartingWith("template-too-large");
    }

    @Test
    void hostsShareOneBudget() throws IOException {
        List<Inventory.Host> hosts =
                read("h[1:999]", chain(20, "'{{ @ }}{{ @ }}'")).hosts();

        assertThatThrownBy(() -> hosts.forEach(
                        host -> host.scope().evaluate(host.variables().get("v20"))))
                .hasMessageStartingWith("template-too-large");
    }

    @Test
    void aLineForEachOfThousandsOfHostsIsWithinIt() throws IOException {
        Scope scope = read("h[1:5000]", "    ip: '{{ inventory_hostname }}.test'\n")
                .hosts()
                .get(0)
                .scope();

        String hosts = scope.render("{% for h in groups.all %}{{ hostvars[h].ip }} {{ h | upper }}\n{% endfor %}", FILE)
                .text();

        assertThat(hosts).hasLineCount(5000).endsWith("h5000.test H5000\n");
    }

    @Test
    void aliasesOfALongTextAreRefused() {
        String variables = "    a: &a " + "x".repeat(100_000) + "\n    b: [" + "*a, ".repeat(1000) + "]\n";

        assertThatThrownBy(() -> read("h", variables)).hasMessageStartingWith("file-too-large");
    }

    @Test
    void aLongTextOnEveryHostIsNotListed() throws IOException {
        Listing listing =
                read("h[1:9999]", "    a: " + "x".repeat(100_000) + "\n").listing(null, false);

        assertThatThrownBy(listing::list).hasMessageStartingWith("file-too-large");
        assertThat(listing.host("h1")).containsKey("a");
    }

    private static String chain(int length, String doubling) {
        return IntStream.rangeClosed(1, length)
                .mapToObj(i -> "    v" + i + ": " + doubling.replace("@", "v" + (i - 1)) + "\n")
                .collect(Collectors.joining("", "    v0: ab\n", ""));
    }

    private Inventory read(String hosts, String variables) throws IOException {
        String text = "all:\n  hosts:\n    " + hosts + ":\n  vars:\n" + variables;
        return Inventory.read(List.of(Files.writeString(folder.resolve("hosts.yaml"), text)), List.of());
    }
}
