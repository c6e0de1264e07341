package provision.host;

import java.util.List;

/**
 * The files that a service was last healthy with, which a host keeps from the first change to one of them until the
 * end of the run that restarts it.
 *
 * @param outlived whether the service has since been found healthy with newer files
 * @param undisturbed whether its process is older than the change, and so still runs with the kept files
 * @param was for a program that migrates its data, what the kept binary says of its version; else empty
 * @param is the same for the binary that replaced it
 */
public record Previous(List<String> files, boolean outlived, boolean undisturbed, String was, String is) {

    /** Absent if nothing is kept. */
    public static Probe<Previous> probe(String service, long pid) {
        return Probe.of(Script.of("previous", service, Long.toString(pid)), text -> {
            Fields fields = Fields.parse(text, '=');
            return new Previous(
                    fields.all("file"),
                    !fields.all("outlived").isEmpty(),
                    !fields.all("undisturbed").isEmpty(),
                    fields.one("was"),
                    fields.one("is"));
        });
    }

    public static Script putBack(String service) {
        return Script.of("previous-put-back", service);
    }

    public static Script restamp(String service) {
        return Script.of("previous-restamp", service);
    }

    public static Script forgetOutlived() {
        return Script.of("previous-forget");
    }
}
