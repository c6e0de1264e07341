package provision.io;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.apache.commons.io.function.IOConsumer;

/** Replaces a file whole or not at all. It uses no channel, which an interrupt would close. */
public final class AtomicFile {
    private AtomicFile() {}

    public static void write(Path target, String text) throws IOException {
        write(target, out -> out.write(text.getBytes(StandardCharsets.UTF_8)));
    }

    /** The file has mode 0600 from its first byte, as every temporary file has. */
    public static void write(Path target, IOConsumer<OutputStream> content) throws IOException {
        Path draft = Files.createTempFile(target.resolveSibling(""), target.getFileName() + ".", ".tmp");
        try {
            try (OutputStream out = new FileOutputStream(draft.toFile())) {
                content.accept(out);
            }
            publish(draft, target);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** Renames a finished draft on the target's file system, once its bytes are on the disk. */
    public static void publish(Path draft, Path target) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(draft.toFile(), "r")) {
            file.getFD().sync();
        }
        Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    }
}
