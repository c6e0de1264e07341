package provision.inventory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;

class InventoryTest {
    private static final String FLEET = """
            masters: {hosts: {"cp[1:3]": }}
            kube_node: {hosts: {cp3: , "w-[a:b]": }}
            """;

    @TempDir
    Path folder;

    @Test
    void expandsRangesAndPorts() throws IOException {
        Inventory inventory = read("""
                all:
                  hosts:
                    n[08:10]:2222:
                    r[a:b]-[1:5:4]:
                    "[2001:db8::1]:22":
                    2001:db8::2:
                """);

        assertThat(inventory.hosts())
                .extracting(Inventory.Host::name)
                .containsExactly("n08", "n09", "n10", "ra-1", "ra-5", "rb-1", "rb-5", "2001:db8::1", "2001:db8::2");
        assertThat(values(inventory, "ansible_port")).containsEntry("ansible_port", "2222");
    }

    @Test
    void followsAnsiblesPrecedence() throws IOException {
        write("group_vars/all/main.yml", "{c: all-file, d: all-file, e: all-file, f: all-file, g: all-file}");
        write("group_vars/all/notes.txt", "not: [yaml");
        write("group_vars/outer.yaml", "{d: group-file, e: group-file, f: group-file, g: group-file}");
        write("host_vars/h", "{f: host-file, g: host-file}");
        Inventory inventory = read("""
                all:
                  vars: {a: all, b: all}
                outer:
                  vars: {a: outer, b: outer}
                  children:
                    inner:
                      vars: {b: inner, c: inner}
                      hosts:
                        h: {e: host, f: host}
                """, "g=extra");

        assertThat(values(inventory, "a", "b", "c", "d", "e", "f", "g").values())
                .containsExactly("outer", "inner", "all-file", "group-file", "host", "host-file", "extra");
    }

    @Test
    void siblingGroupsGoByPriorityThenName() throws IOException {
        Inventory inventory = read("""
                c: {hosts: h, vars: {x: c, y: c}}
                b: {hosts: h, vars: {x: b, y: b}}
                a: {hosts: h, vars: {x: a, ansible_group_priority: 5}}
                """);

        assertThat(values(inventory, "x", "y").values()).containsExactly("a", "c");
    }

    @Test
    void impliedGroupsBringTheirVariables() throws IOException {
        write("group_vars/k8s_cluster.yml", "{a: cluster, b: cluster}");
        write("group_vars/kube_control_plane.yml", "b: control");
        write("group_vars/etcd.yml", "c: etcd");

        assertThat(values(read(FLEET), "a", "b", "c").values()).containsExactly("cluster", "control", "etcd");
    }

    @Test
    void readsEveryFormOfExtraVariables() throws IOException {
        Path file = write("extra.yml", "d: file");
        Inventory inventory = read(FLEET, "a=0 b='two words'", "a=x=1", "{\"c\": 1.30}", "@" + file);

        assertThat(values(inventory, "a", "b", "c", "d").values()).containsExactly("x=1", "two words", "1.30", "file");
        assertThat(assertThrows(Failure.class, () -> read(FLEET, "ansible_password=a hunter2"))
                        .findings()
                        .toString())
                .contains("-e takes")
                .doesNotContain("hunter2");
    }

    @Test
    void readsAFolderInTheOrderOfItsNames() throws IOException {
        write("2.json", "{\"all\": {\"hosts\": {\"h\": {\"a\": \"second\"}}}}");
        write("1", "all: {hosts: {h: {a: first, b: first}}}");
        write("README.md", "Our hosts");
        write("host_vars/h.yml", "c: beside");

        assertThat(values(Inventory.read(List.of(folder), List.of()), "a", "b", "c")
                        .values())
                .containsExactly("second", "first", "beside");
    }

    @Test
    void reportsAllErrorsAtOnce() throws IOException {
        write("group_vars/all.yml", "$ANSIBLE_VAULT;1.1;AES256\n3030\n");
        List<Finding> errors = assertThrows(Failure.class, () -> read("""
                a:
                  host: {}
                  hosts:
                    n[3:1]:
                    m ansible_password=hunter2:
                    ok:
                b:
                  hosts: [x, y]
                  children:
                    c:
                      children:
                        b:
                """)).findings();

        assertThat(errors)
                .extracting(f -> f.id() + ":" + f.from().line())
                .containsExactly(
                        "inventory-structure:2",
                        "inventory-structure:4",
                        "inventory-structure:5",
                        "inventory-structure:8",
                        "inventory-group-cycle:10",
                        "vault-damaged:1");
        assertThat(errors.toString()).contains("rename it to hosts").doesNotContain("hunter2");
    }

    @Test
    void refusesOtherFormatsByName() {
        Map.of(
                        "#!/usr/bin/env python3\nimport json\n",
                        "never run",
                        "{\"_meta\": {\"hostvars\": {}}}",
                        "a listing",
                        "apiVersion: k0sctl.k0sproject.io/v1beta1\nkind: Cluster\n",
                        "not an Ansible inventory",
                        "- hosts: all\n",
                        "not an Ansible inventory",
                        "",
                        "not an Ansible inventory",
                        "plugin: aws_ec2\n",
                        "plugins",
                        "all: {hosts: {'n[1:999][1:999]': }}",
                        "more than 50000 hosts")
                .forEach((text, message) -> assertThatThrownBy(() -> read(text)).hasMessageContaining(message));
    }

    @Test
    void aCommentIsNoSignOfIni() throws IOException {
        assertThat(read("all: # run with -e a=b\n  hosts: {h: }\n").hosts()).hasSize(1);
    }

    @Test
    void selectsByAnsiblesPatterns() throws IOException {
        Inventory inventory = read(FLEET);
        Map<String, String> expected = new LinkedHashMap<>();
        expected.put("all", "cp1 cp2 cp3 w-a w-b");
        expected.put("w-b,cp1", "cp1 w-b");
        expected.put("masters:&kube_node", "cp3");
        expected.put("!cp3:kube_node", "w-a w-b");
        expected.put("!kube_control_plane", "w-a w-b");
        expected.put("w-*", "w-a w-b");
        expected.put("~cp[12]", "cp1 cp2");
        expected.put("masters[0]:kube_node[-1]", "cp1 w-b");
        expected.put("masters[1:]", "cp2 cp3");
        expected.put("masters[0:1]", "cp1 cp2");
        expected.put("@" + write("limit", "cp2\r\nw-a\r\n"), "cp2 w-a");

        expected.forEach((pattern, hosts) -> assertThat(String.join(" ", inventory.select(pattern)))
                .as(pattern)
                .isEqualTo(hosts));
    }

    @Test
    void aSubscriptCountsInTheGroupsOwnOrder() throws IOException {
        Inventory inventory = read("""
                all: {hosts: {a: , b: , c: }}
                outer: {children: {inner: {hosts: {b: , a: }}}, hosts: {c: }}
                """);

        assertThat(inventory.select("inner[0]")).containsExactly("b");
        assertThat(inventory.select("outer[0:1]")).containsExactly("b", "c");
    }

    @Test
    void refusesALimitThatSelectsNothingOrIsMistyped() throws IOException {
        Inventory inventory = read(FLEET);

        for (String pattern : List.of("", "x*", "masters:!masters", "all:!cp4", "masters[7]", "~(")) {
            assertThatThrownBy(() -> inventory.select(pattern), pattern).hasMessageStartingWith("limit-no-match");
        }
    }

    private Inventory read(String yaml, String... extra) throws IOException {
        return Inventory.read(List.of(write("hosts", yaml)), List.of(extra));
    }

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text);
    }

    private static Map<String, String> values(Inventory inventory, String... names) {
        Map<String, String> values = new LinkedHashMap<>();
        for (String name : names) {
            values.put(
                    name,
                    ((Value.Scalar) inventory
                                    .hosts()
                                    .get(0)
                                    .variables()
                                    .get(name)
                                    .value())
                            .text());
        }
        return values;
    }
}
