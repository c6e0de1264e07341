package provision.artifacts.download;

import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import provision.cluster.ContainerRuntime;
import provision.diagnostic.Finding;
import provision.diagnostic.Severity;

/** Tries a node's login and certificates at a registry, from this machine. */
public final class TestLogin {
    private static final String ID = "registry-login";

    private TestLogin() {}

    public static Optional<Finding> at(
            ContainerRuntime.Login login, ContainerRuntime runtime, Map<String, String> environment) {
        Credentials credentials = new Credentials(List.of(runtime));
        URI url = URI.create("https://" + login.host() + "/v2/");
        ContainerRuntime.Tls tls = credentials.tls(url);
        if (credentials
                .mirrors()
                .anyMatch(mirror ->
                        mirror.url().startsWith("http://") && mirror.host().equals(login.host()))) {
            return untried(login, "the registry has no TLS, and this machine sends no password in the clear");
        }
        Transfers transfers = new Transfers(environment, Patience.USUAL, credentials);
        try (Http.Response response = new Registry(transfers).get(url, Map.of())) {
            return login.user().isEmpty()
                            || (response.status() != 401
                                    && transfers.logins().trouble(url).isEmpty())
                    ? Optional.empty()
                    : Optional.of(Finding.error(ID, login.host() + " refuses the login of " + login.user())
                            .seen("HTTP 401 for " + url)
                            .from(login.origin())
                            .fix("correct the username and password in containerd_registry_auth"));
        } catch (Fault fault) {
            return judge(login, tls, fault);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Optional.empty();
        }
    }

    /** The nodes may trust a CA, and hold files, that this machine does not. */
    private static Optional<Finding> judge(ContainerRuntime.Login login, ContainerRuntime.Tls tls, Fault fault) {
        boolean allHere = !tls.skipVerify() && tls.files().allMatch(pem -> pem.content() != null);
        boolean ofOurs = fault.detail()
                        .matches(
                                "(?s).*(certificate_required|bad_certificate|unknown_ca|certificate_(unknown|expired)|decrypt_error).*")
                // With TLS 1.3 the server judges the client after the handshake, and may then just hang up.
                || (fault.kind == Fault.Kind.BROKEN
                        && fault.detail().matches("(?s)(Error writing|Broken pipe|Connection reset).*"));
        if (!allHere || !(ofOurs || fault.kind == Fault.Kind.CERTIFICATE)) {
            return untried(login, fault.detail());
        }
        return Optional.of(
                Finding.of(
                                ID,
                                ofOurs || !tls.authorities().isEmpty() ? Severity.ERROR : Severity.WARNING,
                                login.host()
                                        + (ofOurs
                                                ? " wants a client certificate that it trusts"
                                                : " has a certificate that cannot be verified"))
                        .seen(fault.detail())
                        .from(login.origin())
                        .fix(
                                ofOurs
                                        ? "give this entry the right `client: [{file: client.crt}, {file: client.key}]`"
                                        : "give this entry the registry's CA as `ca: {file: ca.crt}`, and name the registry as its certificate does"));
    }

    private static Optional<Finding> untried(ContainerRuntime.Login login, String why) {
        return Optional.of(Finding.unknown(ID, "the login at " + login.host() + " could not be tried from this machine")
                .seen(why)
                .from(login.origin())
                .fix("nothing, if only the nodes can reach or trust it; else correct its name and port"));
    }
}
