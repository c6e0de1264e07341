package provision.host;

import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;
import provision.diagnostic.Secret;

/**
 * The files that a service was last healthy with, which a host keeps from the first change to one of them until the
 * end of the run that restarts it.
 *
 * @param edited those of the files that are the user's, and were edited by hand
 * @param outlived whether the service has since been found healthy with newer files
 * @param undisturbed whether its process is older than the change, and so still runs with the kept files
 * @param was for a program that migrates its data, what the kept binary says of its version; else empty
 * @param is the same for the binary that replaced it
 */
public record Previous(
        List<String> files, List<String> edited, boolean outlived, boolean undisturbed, String was, String is) {

    /** Absent if nothing is kept. */
    public static Probe<Previous> probe(String service, long pid) {
        return Probe.of(Script.of("previous", service, Long.toString(pid)), text -> {
            Fields fields = Fields.parse(text, '=');
            return new Previous(
                    fields.all("file"),
                    fields.all("edited"),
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

    /** For services that are about to be restarted because their files were edited by hand. */
    public static Script keepEdited(List<String> services) {
        return Script.of("previous-keep", services);
    }

    /** A file as the service was last found healthy with it; as it is now, where the host has no copy. */
    public static Probe<Secret> asRunning(String service, String path) {
        return Probe.of(
                Script.of("running-file", service, path),
                text -> new Secret(new String(Base64.getMimeDecoder().decode(text), StandardCharsets.UTF_8)));
    }

    /** The evidence of a rollback. */
    public static String describe(List<String> files, List<String> edited) {
        return "put back: " + String.join(", ", files)
                + edited.stream()
                        .map(path -> "\nyour edit is kept as " + path + ".rejected")
                        .collect(Collectors.joining());
    }
}
