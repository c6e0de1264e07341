package provision.artifacts.download;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Requests to one repository of an image registry, with the token or the login that it asks for. */
final class Registry implements Transfers.Getter {
    private static final Pattern PARAMETER = Pattern.compile("(\\w+)=(?:\"([^\"]*)\"|([^,\\s]+))");

    /** A server may offer several schemes, in one header or in several. */
    private static final Pattern BEARER =
            Pattern.compile("(?i)(?:^|,)\\s*bearer((?:[\\s,]*+" + PARAMETER.pattern() + ")+)");

    private final Transfers transfers;
    private Map<String, String> authorization = Map.of();

    Registry(Transfers transfers) {
        this.transfers = transfers;
    }

    /** Tokens last minutes, so any request may need a new one. */
    @Override
    public Http.Response get(URI url, Map<String, String> headers) throws Fault, InterruptedException {
        Http.Response response = transfers.plain().get(url, with(headers, authorization));
        if (response.status() != 401) {
            return response;
        }
        // After a redirect it is the server at the end that asks, and it must not get the first one's login.
        URI asker = response.url();
        Matcher bearer = BEARER.matcher(response.headers("WWW-Authenticate"));
        Optional<String> login = Optional.ofNullable(asker.getUserInfo())
                .or(() -> transfers.logins().of(asker));
        boolean wantsToken = bearer.find();
        if (!wantsToken && (login.isEmpty() || asker.getUserInfo() != null)) {
            return response;
        }
        response.close();
        Map<String, String> granted =
                wantsToken ? Map.of("Authorization", "Bearer " + token(asker, bearer.group(1), login)) : basic(login);
        if (Fault.server(asker).equals(Fault.server(url))) {
            authorization = granted;
        }
        return transfers.plain().get(asker, with(headers, granted));
    }

    private static Map<String, String> with(Map<String, String> headers, Map<String, String> more) {
        Map<String, String> all = new HashMap<>(headers);
        all.putAll(more);
        return all;
    }

    private static Map<String, String> basic(Optional<String> login) {
        return login.map(given -> Map.of("Authorization", Http.basic(given))).orElse(Map.of());
    }

    private String token(URI url, String challenge, Optional<String> login) throws Fault, InterruptedException {
        Map<String, String> parameters = new HashMap<>();
        PARAMETER
                .matcher(challenge)
                .results()
                .forEach(match ->
                        parameters.put(match.group(1), Objects.requireNonNullElse(match.group(2), match.group(3))));
        if (!url.getPath().endsWith("/v2/")) {
            parameters.putIfAbsent(
                    "scope", url.getPath().replaceFirst(".*?/v2/(.*)/(manifests|blobs)/.*", "repository:$1:pull"));
        }
        URI realm = Http.target(url, parameters.getOrDefault("realm", ""));
        String query = Stream.of("service", "scope")
                .filter(parameters::containsKey)
                .map(name -> name + "=" + URLEncoder.encode(parameters.getOrDefault(name, ""), StandardCharsets.UTF_8))
                .collect(Collectors.joining("&", realm.getRawQuery() == null ? "?" : "&", ""));
        JsonNode answer;
        try {
            answer = json(realm, transfers.once(transfers.plain(), URI.create(realm + query), basic(login)));
        } catch (Fault fault) {
            // A stored login that has expired must not bar an image that anyone may have.
            if (fault.kind == Fault.Kind.DENIED && login.isPresent() && url.getUserInfo() == null) {
                transfers.logins().refused(url);
                return token(url, challenge, Optional.empty());
            }
            throw fault;
        }
        String given = answer.path("token").asText(answer.path("access_token").asText());
        if (!given.matches("\\p{Graph}+")) {
            throw new Fault(Fault.Kind.DENIED, realm, Fault.shown(realm) + " gave no token");
        }
        return given;
    }

    static JsonNode json(URI url, byte[] body) throws Fault {
        try {
            return new ObjectMapper().readTree(body);
        } catch (IOException e) {
            throw new Fault(
                    Fault.Kind.CONTENT, url, Fault.shown(url) + " is not JSON, so this is no registry's answer");
        }
    }
}
