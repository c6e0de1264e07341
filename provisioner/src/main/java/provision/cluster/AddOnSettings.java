package provision.cluster;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * What the inventory says of add-ons and charts.
 *
 * @param values of the rows of add-on-variables.yaml that count: the inventory's, else the default, else ""
 * @param enforcement whether NetworkPolicy is enforced on a network that does not do that itself; empty for the default
 * @param floatingAddress the API's, or ""
 * @param misspelt the names in the inventory that look like one whose absence has a set of objects removed
 */
public record AddOnSettings(
        Map<String, Object> values,
        Optional<Boolean> enforcement,
        String floatingAddress,
        List<Chart> charts,
        List<String> misspelt) {
    public static final String ENFORCEMENT = "enable_network_policy";
    public static final String FLOATING = "kube_vip_address";

    static AddOnSettings read(SharedSettings shared) {
        Map<String, Object> values = new LinkedHashMap<>();
        for (Row row : VariableTable.ROWS) {
            if (row.honoured() && (row.has("addon") || row.has("with")) && !row.has("version") && shared.counts(row)) {
                values.put(
                        row.name(),
                        shared.get(row.name(), setting -> new Unshown(Form.read(row, setting)))
                                .map(Unshown::value)
                                .orElse(Objects.requireNonNullElse(row.usual(), "")));
            }
        }
        return new AddOnSettings(
                Collections.unmodifiableMap(values),
                shared.get(ENFORCEMENT, Setting::bool),
                floating(shared),
                shared.holder("charts")
                        .flatMap(node -> shared.get(
                                "charts",
                                list -> Chart.readAll(list, node.host().scope())))
                        .orElse(List.of()),
                misspelt(shared));
    }

    /** A conflict between hosts shows both values, and a map may hold a password. */
    private record Unshown(Object value) {
        @Override
        public String toString() {
            return value instanceof Map<?, ?> ? "a map" : value.toString();
        }
    }

    private static List<String> misspelt(SharedSettings shared) {
        return shared.names()
                .filter(name -> VariableNames.meant(name)
                        .flatMap(VariableTable::find)
                        .filter(row -> (row.has("addon")
                                        || List.of("charts", "manifests").contains(row.name()))
                                && shared.holder(row.name()).isEmpty())
                        .isPresent())
                .toList();
    }

    private static String floating(SharedSettings shared) {
        if (!shared.get("kube_vip_enabled", Setting::bool).orElse(false)) {
            return "";
        }
        shared.require(FLOATING, "kube_vip_enabled");
        return shared.get(FLOATING, Setting::ipv4).orElse("");
    }

    /** The names of the add-ons whose switch is on. */
    public List<String> switchedOn() {
        return values.keySet().stream()
                .filter(this::isOn)
                .map(name -> VariableTable.row(name).text("addon"))
                .filter(name -> !name.isEmpty())
                .distinct()
                .toList();
    }

    public boolean isOn(String variable) {
        return Boolean.TRUE.equals(values.get(variable));
    }

    public AddOnSettings enforcing(boolean on) {
        return new AddOnSettings(values, Optional.of(on), floatingAddress, charts, misspelt);
    }

    @Override
    public String toString() {
        return switchedOn() + " " + charts;
    }
}
