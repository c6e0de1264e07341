package provision.host;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import org.apache.commons.codec.digest.DigestUtils;
import provision.diagnostic.Secret;

/** A file on a host. Its content is empty unless the probe asked for it. */
public record FileState(String mode, boolean ownedByRoot, String sha256, Secret content) {
    public static Probe<FileState> probe(String path) {
        return Probe.of(Script.of("file", path), FileState::parse).within(Duration.ofMinutes(2));
    }

    /** Also reads the file, up to 1 MiB of it. */
    public static Probe<FileState> withContent(String path) {
        return Probe.of(Script.of("file", path, "content"), FileState::parse);
    }

    private static FileState parse(String text) {
        String[] words = text.split("\\s", 4);
        byte[] content = Base64.getMimeDecoder().decode(words[3]);
        return new FileState(
                words[0],
                words[1].equals("0"),
                words[2].equals("-") ? DigestUtils.sha256Hex(content) : words[2],
                new Secret(new String(content, StandardCharsets.UTF_8)));
    }
}
