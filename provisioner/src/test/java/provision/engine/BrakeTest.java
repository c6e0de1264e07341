package provision.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class BrakeTest {
    private static final int BINARY = 8 << 20;

    private final Brake brake = new Brake();

    private int sent(int size) throws IOException {
        try (InputStream input =
                brake.upload(() -> new ByteArrayInputStream(new byte[size])).open()) {
            return input.readAllBytes().length;
        }
    }

    @Test
    void aSectionGoesOnToItsEndAndNoOtherBegins() throws InterruptedException {
        brake.enter("restart etcd");
        brake.pull();
        brake.enter("write its stamp");
        assertThat(brake.awaitRest(Duration.ZERO)).containsExactly("restart etcd");
        brake.leave();
        brake.leave();

        assertThat(brake.awaitRest(Duration.ZERO)).isEmpty();
        assertThatThrownBy(() -> brake.enter("restart the apiserver")).isInstanceOf(Brake.Stopped.class);
    }

    @Test
    void onlyALongUploadOfItsOwnIsCutShort() throws IOException {
        brake.enter("upload");
        assertThat(sent(BINARY)).isEqualTo(BINARY);
        brake.pull();

        assertThat(sent(BINARY)).isLessThan(BINARY);
        assertThat(sent(5000)).isEqualTo(5000);
        brake.enter("an upload within a section");
        assertThat(sent(BINARY)).isEqualTo(BINARY);
    }
}
