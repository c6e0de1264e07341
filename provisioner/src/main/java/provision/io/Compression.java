package provision.io;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.CompressorException;
import org.apache.commons.compress.compressors.CompressorStreamFactory;

/** Reads a stream that may or may not be compressed. */
public final class Compression {
    private static final int BUFFER = 1 << 16;

    private Compression() {}

    /**
     * The stream unpacked if it is in one of these formats, and otherwise as it is.
     *
     * @param formats as {@link CompressorStreamFactory} names them
     */
    public static InputStream open(InputStream source, String... formats) throws IOException {
        InputStream in = new BufferedInputStream(source, BUFFER);
        try {
            String format = format(in);
            if (!List.of(formats).contains(format)) {
                return in;
            }
            // Only the JDK's reader takes the zeros with which BSD tar and dd pad a gzip file.
            return format.equals(CompressorStreamFactory.GZIP)
                    ? new GZIPInputStream(in, BUFFER)
                    : new CompressorStreamFactory(true).createCompressorInputStream(format, in);
        } catch (IOException e) {
            in.close();
            throw e instanceof CompressorException && e.getCause() instanceof IOException cause ? cause : e;
        }
    }

    private static String format(InputStream in) throws CompressorException {
        try {
            return CompressorStreamFactory.detect(in);
        } catch (CompressorException e) {
            // Without a cause, it is how the library says "not compressed".
            if (e.getCause() != null) {
                throw e;
            }
            return "";
        }
    }
}
