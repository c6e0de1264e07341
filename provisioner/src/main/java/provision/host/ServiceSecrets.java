package provision.host;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import provision.diagnostic.Secret;

/**
 * What a service is given through a file of variables, because systemd shows a unit to every user whatever its mode.
 *
 * @param arguments the words of its command, each as {@code --name=value}, whose values are secret
 */
public record ServiceSecrets(Map<String, String> environment, List<String> arguments) {
    public static final ServiceSecrets NONE = new ServiceSecrets(Map.of(), List.of());

    public boolean isEmpty() {
        return environment.isEmpty() && arguments.isEmpty();
    }

    /** The file, in the syntax that sh and systemd's {@code EnvironmentFile} have in common. */
    public Secret render() {
        Map<String, String> all = new TreeMap<>(environment);
        arguments.forEach(word -> all.put(variable(word), word.split("=", 2)[1]));
        return new Secret(all.entrySet().stream()
                .map(entry -> entry.getKey() + "=\"" + entry.getValue().replaceAll("[\"\\\\`$]", "\\\\$0") + "\"\n")
                .collect(Collectors.joining(
                        "", "# Written by provision, which undoes edits. Change the inventory instead.\n", "")));
    }

    /** A word of the command as a definition has it: quoted, or with a variable in place of its secret. */
    String spell(String word, UnaryOperator<String> quote) {
        return arguments.contains(word)
                ? "\"" + word.split("=", 2)[0] + "=${" + variable(word) + "}\""
                : quote.apply(word);
    }

    private String variable(String word) {
        return "PROVISION_VALUE_" + (arguments.indexOf(word) + 1);
    }

    @Override
    public String toString() {
        return "********";
    }

    /** The variables of a file that {@link #render} wrote. */
    public static Map<String, String> read(Secret file) {
        Map<String, String> variables = new TreeMap<>();
        Fields.parse(file.reveal(), '=')
                .values()
                .forEach((name, values) -> variables.put(
                        name, values.get(0).replaceAll("^\"|\"$", "").replaceAll("\\\\(.)", "$1")));
        return variables;
    }
}
