package provision.artifacts;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarFile;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import provision.io.Compression;

/** The names in a tar file, and the text of those entries that look like JSON. */
final class TarListing {
    private static final int LARGEST_DOCUMENT = 4 << 20;

    private final Set<String> names = new HashSet<>();
    private final Map<String, byte[]> documents = new HashMap<>();

    private TarListing() {}

    static TarListing of(Path file) throws IOException {
        TarListing listing = new TarListing();
        try (InputStream plain = open(file)) {
            if (plain instanceof GZIPInputStream) {
                TarArchiveInputStream tar = new TarArchiveInputStream(plain);
                for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                    listing.add(entry, tar);
                }
                // gzip checks its checksum only at the very end.
                plain.transferTo(OutputStream.nullOutputStream());
                return listing;
            }
        }
        // This seeks past the layers, where a stream would read them.
        try (TarFile tar = new TarFile(file)) {
            for (TarArchiveEntry entry : tar.getEntries()) {
                listing.add(entry, tar.getInputStream(entry));
            }
        }
        return listing;
    }

    static InputStream open(Path file) throws IOException {
        return Compression.open(Files.newInputStream(file), CompressorStreamFactory.GZIP);
    }

    boolean has(String name) {
        return names.contains(clean(name));
    }

    JsonNode json(String name, ObjectMapper mapper) throws IOException {
        byte[] text = documents.get(clean(name));
        if (text == null) {
            throw new IOException(name + (has(name) ? " is not JSON" : " is missing from it"));
        }
        try {
            return mapper.readTree(text);
        } catch (JsonProcessingException e) {
            throw new IOException(name + " is not JSON", e);
        }
    }

    private void add(TarArchiveEntry entry, InputStream content) throws IOException {
        String name = clean(entry.getName());
        names.add(name);
        if (entry.isFile() && entry.getSize() <= LARGEST_DOCUMENT) {
            byte[] bytes = content.readAllBytes();
            String start = new String(bytes, 0, Math.min(bytes.length, 16), StandardCharsets.ISO_8859_1).strip();
            if (start.startsWith("{") || start.startsWith("[")) {
                documents.put(name, bytes);
            }
        }
    }

    private static String clean(String name) {
        return name.replaceFirst("^(\\./)+", "");
    }
}
