package provision.artifacts.download;

import java.net.URI;
import java.time.Duration;
import provision.diagnostic.Finding;

/** Why a download failed. Faults of one kind at one server become one finding. */
final class Fault extends Exception {
    private static final long serialVersionUID = 1L;

    enum Kind {
        UNREACHABLE(true),
        PROXY(true),
        CERTIFICATE(false),
        BROKEN(true),
        BUSY(true),
        NOT_FOUND(false),
        DENIED(false),
        REDIRECT(false),
        CHECKSUM(false),
        UNVERIFIABLE(false),
        CONTENT(false);

        final boolean passes;

        Kind(boolean passes) {
            this.passes = passes;
        }
    }

    final Kind kind;
    final String server;
    final Duration retryAfter;

    Fault(Kind kind, URI url, String detail) {
        this(kind, server(url), detail, Duration.ZERO);
    }

    Fault(Kind kind, String server, String detail, Duration retryAfter) {
        super(detail);
        this.kind = kind;
        this.server = server;
        this.retryAfter = retryAfter;
    }

    static String server(URI url) {
        return url.getHost() + (url.getPort() < 0 ? "" : ":" + url.getPort());
    }

    /** Without the password and the query, which may hold a signature. */
    static String shown(URI url) {
        return url.getScheme() + "://" + server(url) + url.getRawPath();
    }

    /** Whether every other file at the server would fare the same. */
    boolean concernsServer() {
        return kind == Kind.UNREACHABLE || kind == Kind.PROXY || kind == Kind.CERTIFICATE;
    }

    String detail() {
        return String.valueOf(getMessage());
    }

    Finding finding() {
        String elsewhere =
                "name a mirror in download_mirrors; or run `provision bundle FILE` where there is access, and set artifacts_dir to that file";
        return switch (kind) {
            case UNREACHABLE ->
                Finding.error("download-unreachable", server + " cannot be reached from this machine")
                        .fix("fix this machine's network or DNS, or set HTTPS_PROXY in its environment; or "
                                + elsewhere);
            case PROXY ->
                Finding.error("download-proxy", server + " cannot be reached through the proxy")
                        .fix(
                                "correct the variable, as http://USER:PASSWORD@HOST:PORT; have the proxy allow the server, or list it in NO_PROXY; or "
                                        + elsewhere);
            case CERTIFICATE ->
                Finding.error("download-certificate", "no trusted connection can be made to " + server)
                        .fix(
                                "if a proxy or the mirror has its own CA, set SSL_CERT_FILE to that CA's PEM file; check this machine's clock, and that the server speaks HTTPS");
            case BROKEN ->
                Finding.error("download-failed", "downloads from " + server + " keep breaking off")
                        .fix("run it again, which goes on from what has arrived; or " + elsewhere);
            case BUSY ->
                Finding.error("download-failed", server + " is failing, or is limiting this machine's requests")
                        .fix("run it again later; for a registry's limit, `docker login` to it; or " + elsewhere);
            case REDIRECT ->
                Finding.error("download-failed", server + " gives a redirect that cannot be followed")
                        .fix(
                                "name the final address in download_mirrors; a network that wants a login redirects like this too");
            case NOT_FOUND ->
                Finding.error("download-not-found", server + " does not have what is asked for")
                        .fix("correct the version or the URL; if this is a mirror, copy the file to it");
            case DENIED ->
                Finding.error("download-denied", server + " refuses the download")
                        .fix(
                                "give a mirror's login in its URL, as https://USER:PASSWORD@HOST, or `docker login` to a registry; one also answers so for an image that does not exist");
            case CHECKSUM ->
                Finding.error("download-checksum", "what " + server + " sent does not have the right checksum")
                        .fix(
                                "nothing of it was kept. Replace a mirror's copy, or see whether a proxy alters downloads; for a file that was rebuilt on purpose, give its sum in download_checksums");
            case UNVERIFIABLE ->
                Finding.error("download-unverifiable", "no checksum is known for files at " + server)
                        .fix(
                                "check that the version exists; copy upstream's checksum file to the mirror, or give the sum in download_checksums");
            case CONTENT ->
                Finding.error("download-content", "what " + server + " sent is not what is needed")
                        .fix(
                                "check the version, the URL and download_mirrors; or name the binary itself under artifacts");
        };
    }
}
