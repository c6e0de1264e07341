package provision.inventory;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;

/**
 * What ansible.cfg and the {@code ANSIBLE_*} variables say. As in Ansible only the first file that is found counts, and
 * the environment wins over it.
 */
public final class AnsibleConfig {
    public static final AnsibleConfig NONE = new AnsibleConfig(Map.of(), Map.of());

    /** From the inventory variable that a setting stands in for, to its name in the environment and its keys. */
    private static final Map<String, List<String>> CONNECTION = Map.of(
            "ansible_user", List.of("ANSIBLE_REMOTE_USER", "defaults.remote_user"),
            "ansible_port", List.of("ANSIBLE_REMOTE_PORT", "defaults.remote_port"),
            "ansible_private_key_file", List.of("ANSIBLE_PRIVATE_KEY_FILE", "defaults.private_key_file"),
            "ansible_ssh_args", List.of("ANSIBLE_SSH_ARGS", "ssh_connection.ssh_args"),
            "ansible_ssh_common_args", List.of("ANSIBLE_SSH_COMMON_ARGS", "ssh_connection.ssh_common_args"),
            "ansible_ssh_extra_args", List.of("ANSIBLE_SSH_EXTRA_ARGS", "ssh_connection.ssh_extra_args"),
            "ansible_host_key_checking",
                    List.of(
                            "ANSIBLE_SSH_HOST_KEY_CHECKING",
                            "ANSIBLE_HOST_KEY_CHECKING",
                            "ssh_connection.host_key_checking",
                            "defaults.host_key_checking"));

    private static final Pattern SECTION = Pattern.compile("\\[(.+)].*");
    private static final Pattern ENTRY = Pattern.compile("([^=:]+?)\\s*[=:]\\s*(.*)");

    private final Map<String, Entry> file;
    private final Map<String, String> environment;

    private record Entry(String text, Origin origin) {
        /** A relative path starts at the file's folder. The environment has none, which leaves the current one. */
        Path path(String part) {
            return UserPath.of(part.strip().replaceFirst("^\\$(HOME|\\{HOME})(?=/)", "~"), origin)
                    .normalize();
        }
    }

    private AnsibleConfig(Map<String, Entry> file, Map<String, String> environment) {
        this.file = file;
        this.environment = environment;
    }

    /** Looks where Ansible does, and warns of a file that it passes over. */
    public static AnsibleConfig find(
            Map<String, String> environment, Path current, Path home, Consumer<Finding> warnings) {
        List<Path> places = new ArrayList<>();
        Optional.ofNullable(environment.get("ANSIBLE_CONFIG"))
                .filter(named -> !named.isEmpty())
                .map(Path::of)
                .ifPresent(named -> places.add(Files.isDirectory(named) ? named.resolve("ansible.cfg") : named));
        Path local = current.resolve("ansible.cfg");
        if (Files.exists(local) && places.stream().noneMatch(Files::exists) && anyoneWrites(current)) {
            warnings.accept(
                    Finding.warning("ansible-config", "ansible.cfg is not read, because anyone may write to its folder")
                            .seen("it could name a program for provision to run; Ansible passes it over too")
                            .from(new Origin(local.toString(), 0, ""))
                            .fix("run `chmod o-w .`, or name the file in ANSIBLE_CONFIG"));
        } else {
            places.add(local);
        }
        places.addAll(List.of(home.resolve(".ansible.cfg"), Path.of("/etc/ansible/ansible.cfg")));
        return new AnsibleConfig(
                places.stream()
                        .filter(Files::isRegularFile)
                        .findFirst()
                        .map(AnsibleConfig::parse)
                        .orElse(Map.of()),
                environment);
    }

    private static boolean anyoneWrites(Path folder) {
        return Uncheck.get(() -> Files.getPosixFilePermissions(folder.toAbsolutePath()))
                .contains(PosixFilePermission.OTHERS_WRITE);
    }

    private static Map<String, Entry> parse(Path path) {
        Map<String, Entry> entries = new HashMap<>();
        String section = "";
        String last = "";
        int depth = 0;
        List<String> lines = InputFile.read(path).replace('\u00a0', ' ').lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i).replaceFirst("(^|\\s)[;#].*", "").strip();
            int indent = lines.get(i).length() - lines.get(i).stripLeading().length();
            Matcher header = SECTION.matcher(line);
            Matcher entry = ENTRY.matcher(line);
            Entry open = entries.get(last);
            if (line.isEmpty()) {
                continue;
            }
            if (open != null && indent > depth) {
                entries.put(last, new Entry((open.text() + " " + line).strip(), open.origin()));
            } else if (header.matches()) {
                section = header.group(1);
                last = "";
            } else if (entry.matches() && !section.isEmpty()) {
                String key = entry.group(1).toLowerCase(Locale.ROOT);
                last = section + "." + key;
                depth = indent;
                entries.put(last, new Entry(entry.group(2), new Origin(path.toString(), i + 1, key)));
            } else {
                throw new Failure(Finding.error("ansible-config", "a line of ansible.cfg cannot be read")
                        .seen(
                                section.isEmpty()
                                        ? "it stands above the first section"
                                        : "it is neither a section nor a setting")
                        .from(new Origin(path.toString(), i + 1, ""))
                        .fix("write \"name = value\", below a line such as [defaults]"));
            }
        }
        return entries;
    }

    private Optional<Entry> get(List<String> names) {
        return names.stream()
                .flatMap(name -> name.contains(".")
                        ? Stream.ofNullable(file.get(name))
                                .map(entry -> new Entry(
                                        entry.text().replaceFirst("^([\"'])([^\"']*)\\1$", "$2"), entry.origin()))
                        : Stream.ofNullable(environment.get(name))
                                .map(text -> new Entry(text, new Origin("the environment", 0, name))))
                .filter(entry -> !entry.text().isBlank())
                .findFirst();
    }

    public List<Path> inventories() {
        return get(List.of("ANSIBLE_INVENTORY", "defaults.inventory")).stream()
                .flatMap(entry -> Stream.of(entry.text().split(","))
                        .filter(part -> !part.isBlank())
                        .map(entry::path))
                .toList();
    }

    public Optional<Path> vaultPasswordFile() {
        return get(List.of("ANSIBLE_VAULT_PASSWORD_FILE", "defaults.vault_password_file"))
                .map(entry -> entry.path(entry.text()));
    }

    /** The connection settings, as the variables that they stand in for. */
    public Map<String, Variable> variables() {
        Map<String, Variable> variables = new HashMap<>();
        CONNECTION.forEach((name, keys) -> get(keys).ifPresent(entry -> {
            // Kubespray's own file throws the known keys away, and a changed one could then never be refused.
            String text = name.endsWith("_file")
                    ? entry.path(entry.text()).toAbsolutePath().toString()
                    : entry.text()
                            .replaceAll("(?i)-o\\s*(['\"]?)UserKnownHostsFile[= ]/dev/null\\1", "")
                            .strip();
            variables.put(
                    name, new Variable(new Value.Scalar(text, Value.Type.LITERAL, entry.origin()), entry.origin()));
        }));
        return variables;
    }
}
