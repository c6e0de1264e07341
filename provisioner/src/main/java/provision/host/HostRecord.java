package provision.host;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * What a host remembers of the cluster that it belongs to: the settings that must not drift under running services.
 *
 * @param address the address that this host's services are bound to
 * @param etcd the address of each etcd member, by inventory name
 * @param controlPlane the address of each control-plane host, so that a run can go on while one is away
 */
public record HostRecord(
        int format,
        String clusterId,
        String nodeName,
        String address,
        Map<String, String> settings,
        Map<String, String> etcd,
        Map<String, String> controlPlane) {

    /** Covers everything under {@link #FOLDER}: this file, the manifest, stamps, sums and originals. */
    public static final int FORMAT = 1;

    public static final String FOLDER = "/var/lib/provision";
    public static final String PATH = FOLDER + "/cluster";

    public static Probe<HostRecord> probe() {
        return FileState.withContent(PATH).map(state -> parse(state.content().reveal()));
    }

    /** Present while nothing has changed on the host since {@code verify} last passed. */
    public static Probe<String> verified() {
        return Probe.exists(FOLDER + "/verified");
    }

    public static HostRecord parse(String text) {
        Fields fields = Fields.parse(text, ' ');
        if (!fields.one("format").matches("\\d{1,6}") || fields.one("cluster").isEmpty()) {
            throw new IllegalArgumentException(PATH + " has no format or cluster line");
        }
        return new HostRecord(
                Integer.parseInt(fields.one("format")),
                fields.one("cluster"),
                fields.one("node"),
                fields.one("address"),
                pairs(fields.all("setting")),
                pairs(fields.all("etcd")),
                pairs(fields.all("control-plane")));
    }

    public String render() {
        return "format " + format + "\ncluster " + clusterId + "\nnode " + nodeName + "\naddress " + address + "\n"
                + lines("setting", settings) + lines("etcd", etcd)
                + lines("control-plane", controlPlane);
    }

    private static Map<String, String> pairs(List<String> lines) {
        Map<String, String> pairs = new TreeMap<>();
        lines.stream().map(line -> line.split(" ", 2)).forEach(words -> pairs.put(words[0], words[1]));
        return pairs;
    }

    private static String lines(String key, Map<String, String> pairs) {
        return new TreeMap<>(pairs)
                .entrySet().stream()
                        .map(pair -> key + " " + pair.getKey() + " " + pair.getValue() + "\n")
                        .collect(Collectors.joining());
    }
}
