package provision.artifacts.download;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;

/** One download, which may hold several wants. */
interface Parcel {
    /** For progress. */
    String subject();

    /** Differs whenever the content may; a mirror makes no difference. */
    String key();

    /** The first address that it asks. */
    URI address();

    /** The names that it must yield. */
    Set<String> names();

    /** Downloads and verifies it in the folder, and returns the files there by name. It may yield more than it must. */
    Map<String, Path> open(Transfers transfers, Path folder, Meter meter)
            throws Fault, IOException, InterruptedException;
}
