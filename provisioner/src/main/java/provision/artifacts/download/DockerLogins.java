package provision.artifacts.download;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** The inventory's logins, then those that {@code docker login} has stored: in config.json, or with the credential helper that it names. */
final class DockerLogins {
    private static final String DOCKER_HUB = "https://index.docker.io/v1/";
    private static final Duration HELPER_LIMIT = Duration.ofSeconds(30);

    private final Map<String, String> environment;
    private final Map<String, Optional<String>> known = new ConcurrentHashMap<>();
    private final Map<String, String> troubles = new ConcurrentHashMap<>();

    private final Credentials inventory;

    DockerLogins(Map<String, String> environment, Credentials inventory) {
        this.inventory = inventory;
        this.environment = environment;
    }

    /** As USER:PASSWORD. A stored password never crosses a network in the clear. */
    Optional<String> of(URI url) {
        boolean sheltered =
                url.getScheme().equals("https") || url.getHost().matches("localhost|127(\\.\\d+){3}|\\[::1]");
        return sheltered
                ? inventory.login(url).or(() -> known.computeIfAbsent(registry(Fault.server(url)), this::find))
                : Optional.empty();
    }

    /** Notes that the registry refused the stored login. */
    void refused(URI url) {
        troubles.put(
                registry(Fault.server(url)),
                inventory.login(url).isPresent()
                        ? "the login in containerd_registry_auth was refused"
                        : "the login that Docker has stored for it was refused");
    }

    /** Why the registry was asked without a stored login, though there may be one. */
    Optional<String> trouble(URI url) {
        return Optional.ofNullable(troubles.get(registry(Fault.server(url))));
    }

    /** A file or a helper that fails gives no login: most images need none. */
    private Optional<String> find(String registry) {
        String folder = environment.getOrDefault(
                "DOCKER_CONFIG", environment.containsKey("HOME") ? environment.get("HOME") + "/.docker" : "");
        Path file = Path.of(folder, "config.json");
        if (folder.isEmpty() || !Files.exists(file)) {
            return Optional.empty();
        }
        try {
            JsonNode config = new ObjectMapper().readTree(file.toFile());
            JsonNode stored = entry(config.path("auths"), registry);
            String helper = entry(config.path("credHelpers"), registry)
                    .asText(config.path("credsStore").asText());
            if (!stored.path("auth").asText().isEmpty()) {
                return Optional.of(new String(
                        Base64.getDecoder().decode(stored.path("auth").asText()), StandardCharsets.UTF_8));
            }
            return helper.matches("[\\w.-]+") ? ask(helper, registry) : login(stored, "username", "password");
        } catch (IOException | IllegalArgumentException e) {
            // The exception may quote the file.
            troubles.put(registry, "no login could be read from " + file);
            return Optional.empty();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Optional.empty();
        }
    }

    private Optional<String> ask(String helper, String registry) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder("env", "docker-credential-" + helper, "get")
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().putAll(environment);
        Process process = builder.start();
        try {
            try (OutputStream in = process.getOutputStream()) {
                in.write(registry.getBytes(StandardCharsets.UTF_8));
            } catch (IOException ended) {
                // A helper that is missing has gone already, and its status says so.
            }
            if (process.waitFor(HELPER_LIMIT.toSeconds(), TimeUnit.SECONDS) && process.exitValue() == 0) {
                return login(new ObjectMapper().readTree(process.getInputStream()), "Username", "Secret");
            }
            troubles.put(registry, "docker-credential-" + helper + " gave no login for it");
            return Optional.empty();
        } finally {
            process.destroyForcibly();
        }
    }

    private static Optional<String> login(JsonNode holder, String user, String password) {
        return Optional.of(holder.path(password).asText())
                .filter(secret -> !secret.isEmpty())
                .map(secret -> holder.path(user).asText() + ":" + secret);
    }

    private static JsonNode entry(JsonNode byRegistry, String registry) {
        return byRegistry.properties().stream()
                .filter(each -> registry(each.getKey()).equals(registry))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(byRegistry.path(registry));
    }

    /** Keys are host names or URLs, and Docker Hub has several names. */
    private static String registry(String key) {
        String host = key.replaceFirst("^https?://", "").replaceFirst("/.*", "");
        return host.matches("(index\\.|registry-1\\.)?docker\\.io") ? DOCKER_HUB : host;
    }
}
