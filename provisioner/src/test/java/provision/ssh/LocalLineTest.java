package provision.ssh;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.Random;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LocalLineTest {
    private static final Duration LIMIT = Duration.ofSeconds(30);

    private final SshShell shell = new SshShell("here", new LocalLine(), Launcher.DIRECT, new Uplink(1), line -> {});

    @AfterEach
    void close() {
        shell.close();
    }

    @Test
    void carriesMoreThanAPipeHoldsBothWays() {
        byte[] input = new byte[5 << 20];
        new Random(1).nextBytes(input);
        ByteArrayOutputStream downloaded = new ByteArrayOutputStream();

        assertThat(shell.run("head -c 200000 /dev/zero >&2; sha256sum", () -> new ByteArrayInputStream(input), LIMIT)
                        .stdout())
                .startsWith(DigestUtils.sha256Hex(input));
        assertThat(shell.download("head -c 3000000 /dev/zero", downloaded::writeBytes, LIMIT)
                        .ok())
                .isTrue();
        assertThat(downloaded.size()).isEqualTo(3_000_000);
    }

    @Test
    void aScriptThatLeavesItsInputUnreadStillEnds() {
        assertThat(shell.run("exit 7", () -> new ByteArrayInputStream(new byte[5 << 20]), LIMIT)
                        .status())
                .isEqualTo(7);
    }

    @Test
    void keepsTheTimeLimit() {
        assertThat(shell.run("sleep 60", Duration.ofSeconds(1)).status()).isEqualTo(124);
    }
}
