package provision.components;

import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Expectation;

/** Whether a daemon says that it is well. */
public final class ServiceHealth {
    /** A live daemon on a slow host gets this long. One that dies ends the wait at once. */
    public static final Duration PATIENCE = Duration.ofSeconds(90);

    private static final Pattern UNTRUSTED = Pattern.compile(
            "x509: (certificate (signed by unknown|is valid for|is not valid for)|cannot validate certificate)");
    private static final String OWN_CERTIFICATE = "it serves a certificate that the cluster does not accept: remove"
            + " --tls-cert-file from its extra args, or have the cluster's CA sign one with the host's address and localhost";

    private ServiceHealth() {}

    public static Expectation answers(String service, Probe<String> health) {
        return Expectation.on(
                        service + " to be ready",
                        health,
                        answer -> answer.isUnknown()
                                ? List.of(notReady(service, failingParts(answer.reason()))
                                        .fix(untrusted(answer) ? OWN_CERTIFICATE : ""))
                                : List.of())
                .within(PATIENCE)
                .givingUpWhen(seen -> untrusted(seen.get(health)));
    }

    /** Unlike a clock that is a little behind, a wrong issuer or name does not pass with time. */
    private static boolean untrusted(Observation<String> answer) {
        return UNTRUSTED.matcher(answer.reason()).find();
    }

    /** The body of a plain HTTP answer with status 200; any other status is unknown, with the answer as its reason. */
    public static Probe<String> http(String address, String port, String path) {
        Probe<String> raw = Probe.text(Script.of("http", address, port, path));
        return new Probe<>(raw.script(), Duration.ofSeconds(5), false, output -> {
            String[] parts = output.stdout().split("\r\n\r\n", 2);
            String status = parts[0].lines().findFirst().orElse("");
            String body = parts.length > 1 ? parts[1].strip() : "";
            return status.matches("HTTP/\\S+ 200( .*)?")
                    ? Observation.present(body)
                    : Observation.unknown(status.isEmpty() ? output.complaint() : status + " " + body);
        });
    }

    public static Finding notReady(String service, String seen) {
        return Finding.error("service-unhealthy", service + " is running, but does not turn ready")
                .seen(seen);
    }

    /** A Kubernetes health page lists every part, and marks the failing ones "[-]". */
    private static String failingParts(String page) {
        List<String> failing = Pattern.compile("\\[-][^\\\\\\n]+")
                .matcher(page)
                .results()
                .map(part -> part.group())
                .toList();
        return failing.isEmpty() ? page : String.join("; ", failing);
    }

    public static String local(String bound) {
        return bound.isEmpty() || bound.equals("0.0.0.0") || bound.startsWith("[") || bound.equals("::")
                ? "127.0.0.1"
                : bound;
    }
}
