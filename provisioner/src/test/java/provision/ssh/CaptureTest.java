package provision.ssh;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CaptureTest {
    @Test
    void findsTheMarksWhereverPacketsEnd() {
        byte[] stream = "motd m-begin0000000042héllo m-end003\nbye".getBytes(StandardCharsets.UTF_8);
        for (int size = 1; size <= stream.length; size++) {
            Capture capture = new Capture("m", 100);
            for (int at = 0; at < stream.length; at += size) {
                capture.add(Arrays.copyOfRange(stream, at, at + size), Math.min(size, stream.length - at));
            }

            assertThat(capture.text()).isEqualTo("héllo ");
            assertThat(capture.pid()).isEqualTo(42);
            assertThat(capture.status()).isEqualTo(3);
        }
    }

    @Test
    void passesOnExactlyTheScriptsBytesWhereverPacketsEnd() {
        byte[] data = new byte[700];
        new Random(1).nextBytes(data);
        byte[] stream = ("motd m-begin0000000042" + new String(data, StandardCharsets.ISO_8859_1) + "m-end000\nbye")
                .getBytes(StandardCharsets.ISO_8859_1);
        for (int size = 1; size <= stream.length; size++) {
            Capture capture = new Capture("m", 1000);
            ByteArrayOutputStream passed = new ByteArrayOutputStream();
            for (int at = 0; at < stream.length; at += size) {
                capture.add(Arrays.copyOfRange(stream, at, at + size), Math.min(size, stream.length - at));
                capture.passTo(passed::writeBytes);
            }

            assertThat(passed.toByteArray()).isEqualTo(data);
            assertThat(capture.text()).isEmpty();
            assertThat(capture.status()).isZero();
        }
    }

    @Test
    void findsTheEndPastItsCapacity() {
        Capture capture = new Capture("m", 4);
        for (String chunk : List.of("m-begin0000000042abcd", "x".repeat(999) + "m-e", "nd124\n")) {
            capture.add(chunk.getBytes(StandardCharsets.UTF_8), chunk.length());
        }

        assertThat(capture.text()).isEqualTo("abcd");
        assertThat(capture.cut()).isTrue();
        assertThat(capture.status()).isEqualTo(124);
    }
}
