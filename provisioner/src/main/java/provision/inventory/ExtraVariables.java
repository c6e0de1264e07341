package provision.inventory;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Origin;

/** Reads one {@code -e}: {@code a=1 b=2}, a JSON or YAML map, or {@code @file}. */
final class ExtraVariables {
    private static final Origin ORIGIN = new Origin("--extra-vars", 0, "");
    private static final Pattern ASSIGNMENT =
            Pattern.compile("\\G([^\\s=]+)=((?:\"[^\"]*+\"|'[^']*+'|\\{\\{.*?}}|[^\\s\"'])*+)(?:\\s+|$)");
    private static final Pattern QUOTED = Pattern.compile("\"[^\"]*\"|'[^']*'");

    private ExtraVariables() {}

    static Map<String, Variable> read(String argument, Vault vault) {
        String text = argument.strip();
        if (text.startsWith("@")) {
            return SourceFiles.readVariables(UserPath.of(text.substring(1), ORIGIN), vault);
        }
        if (text.startsWith("{") || text.startsWith("[")) {
            return SourceFiles.variablesIn(YamlFile.parse(ORIGIN.file(), text));
        }
        Map<String, Value> values = new LinkedHashMap<>();
        Matcher assignment = ASSIGNMENT.matcher(text);
        int end = 0;
        while (assignment.find()) {
            String value = assignment.group(2);
            String unquoted = QUOTED.matcher(value).matches() ? value.substring(1, value.length() - 1) : value;
            values.put(assignment.group(1), new Value.Scalar(unquoted, Value.Type.STRING, ORIGIN));
            end = assignment.end();
        }
        if (end < text.length()) {
            throw new Failure(Finding.error("inventory-structure", "-e takes name=value, a JSON map or @file")
                    .seen("from character " + (end + 1) + " on, the argument has no = or an unclosed quote")
                    .from(ORIGIN)
                    .fix("put @ before a file name, and quote a value with spaces twice: -e 'name=\"a b\"'"));
        }
        return Variable.in(new Value.Mapping(values, Map.of(), ORIGIN));
    }
}
