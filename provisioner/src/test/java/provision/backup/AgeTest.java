package provision.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.exceptionfactory.jagged.x25519.X25519KeyPairGenerator;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import provision.diagnostic.Failure;

class AgeTest {
    @TempDir
    Path folder;

    private Path sealedTo(String... recipients) throws IOException {
        Path sealed = folder.resolve("sealed");
        try (FileChannel plain = Destination.nameless(folder);
                FileChannel out = Destination.create(sealed)) {
            Samples.write(plain, Samples.snapshot());
            new Age(List.of(recipients)).encrypt(plain, out);
        }
        return sealed;
    }

    private static KeyPair pair() throws GeneralSecurityException {
        return new X25519KeyPairGenerator().generateKeyPair();
    }

    private static String secret(KeyPair pair) {
        return new String(pair.getPrivate().getEncoded(), StandardCharsets.US_ASCII);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE"})
    void eachRecipientOpensItWithAKeyFileAsWindowsSavesIt(String encoding)
            throws IOException, GeneralSecurityException {
        KeyPair pair = pair();
        Charset charset = Charset.forName(encoding);
        Path recipients = Files.writeString(
                folder.resolve("recipients"), "\uFEFF# the team\r\n\r\n " + pair.getPublic() + " \r\n", charset);
        Path identity =
                Files.writeString(folder.resolve("key"), "\uFEFF# created\r\n" + secret(pair) + "\r\n", charset);

        BackupFile opened = BackupFile.verify(
                sealedTo(pair().getPublic().toString(), recipients.toString()), Optional.of(identity), folder);

        assertThat(opened.keys()).isEqualTo(Samples.TRUST.files());
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("recipients", "key", "sealed");
    }

    @Test
    void aWrongKeyAndDamageAreToldApart() throws IOException, GeneralSecurityException {
        KeyPair pair = pair();
        Path sealed = sealedTo(pair.getPublic().toString());
        Optional<Path> right = Optional.of(Files.writeString(folder.resolve("right"), secret(pair)));
        Optional<Path> wrong = Optional.of(Files.writeString(folder.resolve("wrong"), secret(pair())));
        byte[] whole = Files.readAllBytes(sealed);

        assertThatThrownBy(() -> BackupFile.verify(sealed, wrong, folder)).hasMessageContaining("backup-key");
        for (int length : new int[] {40, 170, 190, whole.length - 1}) {
            Files.write(sealed, Arrays.copyOf(whole, length));
            assertThatThrownBy(() -> BackupFile.verify(sealed, right, folder))
                    .as("cut at %d", length)
                    .hasMessageContaining("backup-damaged");
        }
    }

    @Test
    void whatIsNoPublicKeyIsRefusedAndNeverQuoted() throws GeneralSecurityException {
        KeyPair pair = pair();
        for (String key :
                List.of(secret(pair), pair.getPublic().toString().substring(0, 50), "ssh-ed25519 AAAA", "age1", "")) {
            assertThatThrownBy(() -> new Age(List.of(key)))
                    .isInstanceOfSatisfying(
                            Failure.class,
                            failure -> assertThat(failure.findings().toString())
                                    .contains("backup-key")
                                    .doesNotContain("AGE-SECRET"));
        }
    }
}
