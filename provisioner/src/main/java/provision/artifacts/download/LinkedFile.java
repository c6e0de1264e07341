package provision.artifacts.download;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import provision.artifacts.Unpacker;
import provision.cluster.Downloads;

/**
 * What an {@code artifacts} entry's URL leads to: the binary, or an archive with a file of its name at any depth.
 *
 * @param companions binaries of the same release, which are taken too if the archive has them
 */
record LinkedFile(Downloads.Link link, URI address, Set<String> names, Set<String> companions) implements Parcel {
    @Override
    public String subject() {
        return String.join(", ", new TreeSet<>(names)) + " from " + Fault.server(address);
    }

    @Override
    public String key() {
        return "link " + link.sha256();
    }

    @Override
    public Map<String, Path> open(Transfers transfers, Path folder, Meter meter)
            throws Fault, IOException, InterruptedException {
        Path file = folder.resolve(link.sha256());
        Transfers.Expected expected = new Transfers.Expected(link.sha256(), "which the entry in artifacts gives");
        transfers.file(transfers.plain(), address, expected, Unpacker.USUAL_LIMIT, file, meter);
        if (isProgram(file)) {
            Map<String, Path> copies = new HashMap<>();
            for (String name : names) {
                copies.put(
                        name,
                        Files.copy(file, folder.resolve("copy" + copies.size()), StandardCopyOption.REPLACE_EXISTING));
            }
            return copies;
        }
        Map<String, String> byFileName = new HashMap<>();
        Stream.concat(companions.stream(), names.stream()).forEach(name -> byFileName.put(last(name), name));
        Map<String, Path> files = new Unpacker(file, Fault.shown(address), Unpacker.USUAL_LIMIT)
                .extract(folder.resolve("unpacked"), entry -> Optional.ofNullable(byFileName.get(last(entry))));
        for (String name : names) {
            if (!files.containsKey(name)) {
                throw new Fault(Fault.Kind.CONTENT, address, Fault.shown(address) + " has no file named " + last(name));
            }
        }
        return files;
    }

    private static boolean isProgram(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            String start = new String(in.readNBytes(4), StandardCharsets.ISO_8859_1);
            return start.equals("\177ELF") || start.startsWith("#!");
        }
    }

    private static String last(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }
}
