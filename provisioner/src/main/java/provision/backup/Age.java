package provision.backup;

import com.exceptionfactory.jagged.PayloadException;
import com.exceptionfactory.jagged.RecipientStanzaReader;
import com.exceptionfactory.jagged.RecipientStanzaWriter;
import com.exceptionfactory.jagged.UnsupportedRecipientStanzaException;
import com.exceptionfactory.jagged.framework.stream.StandardDecryptingChannelFactory;
import com.exceptionfactory.jagged.framework.stream.StandardEncryptingChannelFactory;
import com.exceptionfactory.jagged.x25519.X25519RecipientStanzaReaderFactory;
import com.exceptionfactory.jagged.x25519.X25519RecipientStanzaWriterFactory;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.channels.CloseShieldChannel;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.io.FileError;
import provision.io.SavedText;

/** Encrypted backups, in the format of age (age-encryption.org/v1), with its X25519 keys. */
public final class Age {
    private static final String MAGIC = "age-encryption.org/v1\n";
    private static final String PRIVATE = "AGE-SECRET-KEY-";
    private final List<RecipientStanzaWriter> recipients = new ArrayList<>();

    /** Throws a failure unless each is a public key, or a file of them. No failure quotes a key, which may be private. */
    public Age(List<String> given) {
        for (String each : given) {
            boolean named = !each.isEmpty() && !each.contains(PRIVATE) && Files.exists(Path.of(each));
            for (String key : named ? keys(Path.of(each)) : List.of(each.strip())) {
                try {
                    recipients.add(X25519RecipientStanzaWriterFactory.newRecipientStanzaWriter(key));
                } catch (GeneralSecurityException | IllegalArgumentException e) {
                    throw badKey((named ? each + " holds" : "--encrypt-to names")
                            + (key.contains(PRIVATE)
                                    ? " a private key"
                                    : key.startsWith("age1")
                                            ? " a key that is mistyped, or no X25519 key"
                                            : named
                                                    ? " something other than public keys of age"
                                                    : " neither a public key of age nor a file"));
                }
            }
        }
    }

    private static List<String> keys(Path file) {
        try {
            List<String> keys = SavedText.lenient(Files.readAllBytes(file))
                    .lines()
                    .map(String::strip)
                    .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                    .toList();
            if (keys.isEmpty()) {
                throw badKey(file + " holds no key");
            }
            return keys;
        } catch (IOException e) {
            throw badKey(FileError.describe(e));
        }
    }

    private static Failure badKey(String reason) {
        return new Failure(
                Finding.error("backup-key", "the key is of no use for the backup")
                        .seen(reason)
                        .fix(
                                "`age-keygen -o key.txt` makes a pair: --encrypt-to takes the line that starts with age1, and --identity that file"));
    }

    boolean encrypts() {
        return !recipients.isEmpty();
    }

    static boolean claims(FileChannel file) throws IOException {
        return new String(Format.from(file, 0).readNBytes(MAGIC.length()), StandardCharsets.ISO_8859_1).equals(MAGIC);
    }

    void encrypt(FileChannel plain, FileChannel sealed) throws IOException {
        try (OutputStream out = Channels.newOutputStream(new StandardEncryptingChannelFactory()
                .newEncryptingChannel(CloseShieldChannel.<WritableByteChannel>wrap(sealed), recipients))) {
            Format.from(plain, 0).transferTo(out);
        } catch (GeneralSecurityException e) {
            throw badKey(String.valueOf(e.getMessage()));
        }
    }

    /** Throws a failure unless a key in that file opens it. */
    static void decrypt(FileChannel sealed, Path identity, FileChannel plain) throws IOException {
        List<RecipientStanzaReader> readers = new ArrayList<>();
        for (String key : keys(identity)) {
            try {
                readers.add(X25519RecipientStanzaReaderFactory.newRecipientStanzaReader(key));
            } catch (GeneralSecurityException | IllegalArgumentException e) {
                throw badKey(identity + " holds something other than private keys of age");
            }
        }
        try {
            Channels.newInputStream(
                            new StandardDecryptingChannelFactory().newDecryptingChannel(sealed.position(0), readers))
                    .transferTo(Channels.newOutputStream(plain));
        } catch (UnsupportedRecipientStanzaException e) {
            throw badKey("the backup was encrypted to no key in " + identity);
        } catch (GeneralSecurityException | PayloadException e) {
            throw BackupFile.damaged("it cannot be decrypted: " + e.getMessage());
        }
    }
}
