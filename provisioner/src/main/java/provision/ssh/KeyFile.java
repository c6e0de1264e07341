package provision.ssh;

import com.hierynomus.sshj.userauth.keyprovider.OpenSSHKeyFileUtil;
import com.hierynomus.sshj.userauth.keyprovider.OpenSSHKeyV1KeyFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.PublicKey;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.schmizz.sshj.common.Buffer;
import net.schmizz.sshj.userauth.keyprovider.FileKeyProvider;
import net.schmizz.sshj.userauth.keyprovider.PKCS8KeyFile;
import net.schmizz.sshj.userauth.keyprovider.PuTTYKeyFile;
import net.schmizz.sshj.userauth.password.PasswordUtils;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Secret;

/** One key file. It is read before any login, because sshj would report a bad one as a rejected key. */
final class KeyFile {
    private static final int PASSPHRASE_TRIES = 3;
    private static final Pattern OPENSSH = Pattern.compile("BEGIN OPENSSH PRIVATE KEY-----([^-]*)-----END");

    private final Path path;
    private final String text;
    private final @Nullable PublicKey publicKey;
    private boolean needsBouncyCastle;
    private volatile @Nullable KeyPair pair;
    private @Nullable Failure lockedOut;

    KeyFile(Path path) {
        this.path = path;
        this.text = read(path);
        try {
            this.publicKey = load();
        } catch (IOException | RuntimeException e) {
            throw unusable(path, "is not a private key that can be read", Causes.of(e));
        }
    }

    private @Nullable PublicKey load() throws IOException {
        if (isPublicOnly()) {
            return parsePublic(text);
        }
        Matcher openssh = OPENSSH.matcher(text);
        if (openssh.find()) {
            Buffer.PlainBuffer header =
                    new Buffer.PlainBuffer(Base64.getMimeDecoder().decode(openssh.group(1)));
            header.readRawBytes(new byte["openssh-key-v1\0".length()]);
            String cipher = header.readString();
            header.readString();
            header.readBytes();
            header.readUInt32();
            PublicKey key = new Buffer.PlainBuffer(header.readBytes()).readPublicKey();
            needsBouncyCastle = cipher.startsWith("chacha");
            if (!cipher.equals("none") || needsDevice(key)) {
                return key;
            }
        } else if (text.contains("ENCRYPTED") || text.contains("Encryption: aes")) {
            needsBouncyCastle = true;
            return readPublic(Path.of(path + ".pub")).orElse(null);
        }
        KeyPair plain = decode("");
        pair = plain;
        return plain.getPublic();
    }

    Path path() {
        return path;
    }

    /** A FIDO key's file holds only a handle, and signing takes the agent. */
    boolean needsAgent() {
        return isPublicOnly() || (publicKey != null && needsDevice(publicKey));
    }

    private static boolean needsDevice(PublicKey key) {
        return SshKey.of(key).type().startsWith("sk-");
    }

    /** Such a file can still pick a key from the agent. */
    boolean isPublicOnly() {
        return text.matches("(?s)(ssh|ecdsa|sk)-\\S+ AAAA.*");
    }

    /** Empty for an encrypted PEM file with no .pub beside it. */
    Optional<PublicKey> publicKey() {
        return Optional.ofNullable(publicKey);
    }

    Optional<KeyPair> unlocked() {
        return Optional.ofNullable(pair);
    }

    /** Asks for the passphrase on the first call only, however many hosts use the key. */
    synchronized KeyPair unlock(Prompter prompter) {
        KeyPair known = pair;
        if (known != null) {
            return known;
        }
        if (lockedOut != null) {
            throw lockedOut;
        }
        if (needsBouncyCastle) {
            Algorithms.addBouncyCastle();
        }
        String headline = "the key file needs a passphrase, and none was given";
        String seen = path + " is encrypted, and there is no terminal to ask on";
        for (int i = 0; i < PASSPHRASE_TRIES && prompter.interactive(); i++) {
            Optional<Secret> answer;
            synchronized (prompter) {
                answer = prompter.secret(
                        (i == 0 ? "Passphrase for " : "Wrong passphrase. Try again for ") + path + ": ");
            }
            if (answer.isEmpty() || answer.get().reveal().isEmpty()) {
                seen = i == 0 ? path + " is encrypted" : seen;
                break;
            }
            try {
                KeyPair decoded = decode(answer.get().reveal());
                pair = decoded;
                return decoded;
            } catch (IOException | RuntimeException e) {
                headline = "the passphrase of the key file is wrong";
                seen = path + " could not be decrypted";
            }
        }
        lockedOut = new Failure(Finding.error("ssh-key-passphrase", headline)
                .seen(seen)
                .fix("load the key into an agent with \"ssh-add " + ShellWords.quote(path.toString())
                        + "\", or run in a terminal and type its passphrase"));
        throw lockedOut;
    }

    private KeyPair decode(String passphrase) throws IOException {
        FileKeyProvider provider;
        if (text.contains("BEGIN OPENSSH")) {
            provider = new OpenSSHKeyV1KeyFile();
        } else {
            provider = text.startsWith("PuTTY") ? new PuTTYKeyFile() : new PKCS8KeyFile();
        }
        provider.init(new StringReader(text), PasswordUtils.createOneOff(passphrase.toCharArray()));
        return new KeyPair(provider.getPublic(), provider.getPrivate());
    }

    /** A public key or certificate; empty if the file is missing or holds neither. */
    static Optional<PublicKey> readPublic(Path file) {
        try {
            return Optional.of(parsePublic(Files.readString(file, StandardCharsets.ISO_8859_1)));
        } catch (IOException | RuntimeException e) {
            return Optional.empty();
        }
    }

    private static PublicKey parsePublic(String text) throws IOException {
        return OpenSSHKeyFileUtil.initPubKey(new StringReader(text)).getPubKey();
    }

    private static String read(Path path) {
        try (InputStream in = Files.newInputStream(path)) {
            return new String(in.readNBytes(1 << 20), StandardCharsets.ISO_8859_1).strip() + "\n";
        } catch (NoSuchFileException e) {
            throw unusable(path, "does not exist", "no such file");
        } catch (IOException e) {
            throw unusable(path, "cannot be read", Files.isReadable(path) ? Causes.of(e) : "permission denied");
        }
    }

    static Failure unusable(Path path, String problem, String seen) {
        return new Failure(Finding.error("ssh-key-file", "the key file " + problem)
                .seen(path + ": " + seen)
                .fix("point ansible_ssh_private_key_file or --private-key at a private key that you can read"));
    }
}
