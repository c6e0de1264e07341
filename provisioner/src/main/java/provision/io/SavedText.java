package provision.io;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.Objects;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Text as editors and PowerShell save it: UTF-8, or what its byte order mark says. The mark is dropped. */
public final class SavedText {
    private SavedText() {}

    /** A byte that is no character throws a {@code CharacterCodingException}. */
    public static String strict(byte[] bytes) throws IOException {
        return IOUtils.toString(new UnicodeReader(new ByteArrayInputStream(bytes)));
    }

    /** A byte that is no character becomes U+FFFD. */
    public static String lenient(byte[] bytes) throws IOException {
        return IOUtils.toString(lenient(new ByteArrayInputStream(bytes)));
    }

    public static Reader lenient(InputStream bytes) throws IOException {
        BOMInputStream in = BOMInputStream.builder()
                .setInputStream(bytes)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        return new InputStreamReader(in, Objects.requireNonNullElse(in.getBOMCharsetName(), "UTF-8"));
    }
}
