package provision.artifacts;

import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** An image archive on the controller, in Docker's or the OCI layout. Size and digest are the file's as stored. */
public interface Image {
    Path path();

    long size();

    String sha256();

    /** The names that containerd gives it on import; never empty. */
    List<String> references();

    /** Empty if the archive states none, or holds several. */
    Optional<String> arch();

    /** The plain tar, also where the file is compressed. */
    InputStream open();
}
