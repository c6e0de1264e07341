package provision.artifacts;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Requests to one repository of an image registry, with the token that it asks for. */
final class Registry implements Transfers.Getter {
    private static final Pattern PARAMETER = Pattern.compile("(\\w+)=(?:\"([^\"]*)\"|([^,\\s]+))");

    private final Transfers transfers;
    private String token = "";

    Registry(Transfers transfers) {
        this.transfers = transfers;
    }

    /** Tokens last minutes, so any request may need a new one. */
    @Override
    public Http.Response get(URI url, Map<String, String> headers) throws Fault, InterruptedException {
        Http.Response response = transfers.plain().get(url, signed(headers));
        String challenge = response.header("WWW-Authenticate");
        if (response.status() != 401 || !challenge.toLowerCase(Locale.ROOT).startsWith("bearer ")) {
            return response;
        }
        response.close();
        // After a redirect it is the server at the end that wants the token, and it must not get the first one's login.
        token = token(response.url(), challenge);
        return transfers.plain().get(response.url(), signed(headers));
    }

    private Map<String, String> signed(Map<String, String> headers) {
        Map<String, String> all = new HashMap<>(headers);
        if (!token.isEmpty()) {
            all.put("Authorization", "Bearer " + token);
        }
        return all;
    }

    private String token(URI url, String challenge) throws Fault, InterruptedException {
        Map<String, String> parameters = new HashMap<>();
        PARAMETER
                .matcher(challenge)
                .results()
                .forEach(match ->
                        parameters.put(match.group(1), Objects.requireNonNullElse(match.group(2), match.group(3))));
        parameters.putIfAbsent(
                "scope", url.getPath().replaceFirst(".*?/v2/(.*)/(manifests|blobs)/.*", "repository:$1:pull"));
        URI realm = Http.target(url, parameters.getOrDefault("realm", ""));
        String query = Stream.of("service", "scope")
                .filter(parameters::containsKey)
                .map(name -> name + "=" + URLEncoder.encode(parameters.getOrDefault(name, ""), StandardCharsets.UTF_8))
                .collect(Collectors.joining("&", realm.getRawQuery() == null ? "?" : "&", ""));
        Map<String, String> login =
                url.getUserInfo() == null ? Map.of() : Map.of("Authorization", Http.basic(url.getUserInfo()));
        JsonNode answer = json(realm, transfers.once(transfers.plain(), URI.create(realm + query), login));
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
