package provision.ssh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class OutletTest {
    private final List<String> calls = new ArrayList<>();
    private boolean cut;
    private final Outlet outlet = new Outlet(new OutputStream() {
        @Override
        public void write(int value) {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            calls.add("write " + offset + " " + length);
        }

        @Override
        public void flush() throws IOException {
            calls.add("flush");
            if (cut) {
                throw new IOException("Socket closed");
            }
        }

        @Override
        public void close() {
            calls.add("close");
        }
    });

    @Test
    void sendsAtOnceAndEnds() throws IOException {
        outlet.send(new byte[8], 2, 3);
        outlet.end();

        assertThat(calls).containsExactly("write 2 3", "flush", "close");
    }

    @Test
    void afterAFailedWriteRepeatsItsCauseAndLeavesTheStreamAlone() {
        cut = true;
        assertThatIOException().isThrownBy(() -> outlet.send(new byte[8], 0, 8)).withMessage("Socket closed");
        calls.clear();

        assertThatIOException()
                .isThrownBy(() -> outlet.send(new byte[8], 0, 8))
                .havingRootCause()
                .withMessage("Socket closed");
        assertThatIOException().isThrownBy(outlet::end).havingRootCause().withMessage("Socket closed");
        assertThat(calls).isEmpty();
    }
}
