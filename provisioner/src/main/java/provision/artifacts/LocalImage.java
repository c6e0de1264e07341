package provision.artifacts;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;

/** An image archive that is a file on the controller. */
record LocalImage(LocalFile file, List<String> references, List<String> architectures) implements Image {

    static LocalImage read(LocalFile file) {
        String name = String.valueOf(file.path().getFileName());
        ImageIndex index;
        try {
            index = ImageIndex.read(file.path());
        } catch (FileSystemException e) {
            throw file.unreadable(e);
        } catch (IOException | IllegalArgumentException e) {
            String reason = e instanceof EOFException ? "it is truncated" : e.getMessage();
            throw new Failure(Finding.error("image-archive-invalid", name + " is not a complete image archive")
                    .seen(file.path() + " (" + file.size() + " bytes): " + reason)
                    .fix("copy it again, or make it anew with \"docker save NAME:TAG\" or \"ctr images export\";"
                            + " only gzip may compress it"));
        }
        if (index.references().isEmpty()) {
            throw new Failure(Finding.error("image-archive-unnamed", name + " gives its image no name")
                    .seen(file.path() + " lists no repository and tag, so no pod could refer to the image")
                    .fix("save the image by its name, not by its id: docker save -o " + name + " NAME:TAG"));
        }
        return new LocalImage(file, index.references(), index.architectures());
    }

    /** This archive with the role's reference first; empty if it holds no such image. */
    Optional<LocalImage> as(String role) {
        Pattern plays = Pattern.compile("(.*/)?" + Pattern.quote(role) + "([:@][^/]*)?");
        List<String> ordered = references.stream()
                .sorted(Comparator.comparing(
                        reference -> !plays.matcher(reference).matches()))
                .toList();
        return plays.matcher(ordered.get(0)).matches()
                ? Optional.of(new LocalImage(file, ordered, architectures))
                : Optional.empty();
    }

    boolean runsOn(String arch) {
        return architectures.isEmpty() || architectures.contains(arch);
    }

    @Override
    public Path path() {
        return file.path();
    }

    @Override
    public long size() {
        return file.size();
    }

    @Override
    public String sha256() {
        return file.sha256();
    }

    @Override
    public Optional<String> arch() {
        return architectures.size() == 1 ? Optional.of(architectures.get(0)) : Optional.empty();
    }

    @Override
    public InputStream open() {
        try {
            return TarListing.open(path());
        } catch (IOException e) {
            throw file.unreadable(e);
        }
    }
}
