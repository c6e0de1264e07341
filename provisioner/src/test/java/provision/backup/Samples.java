package provision.backup;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.apache.commons.codec.digest.DigestUtils;
import provision.kube.Version;
import provision.plan.Trust;
import provision.testing.Sites;

/** Small backups of the cluster that {@link Sites} makes up. */
public final class Samples {
    static final Trust TRUST = Sites.of(1, 1).build().trust();

    private Samples() {}

    static Contents contents(String kubernetes, String etcd) {
        return new Contents(
                "test-cluster",
                Sites.CLOCK.instant(),
                "node1",
                4711,
                Version.find(kubernetes).orElseThrow(),
                Version.find(etcd).orElseThrow(),
                Map.of("dns_domain", "cluster.local", "kube_pods_subnet", "10.244.0.0/16"),
                Map.of(),
                Optional.of(List.of("ann:provision:0123abcd")));
    }

    /** A database followed by its hash, as etcd sends it. */
    public static byte[] snapshot() {
        byte[] database = new byte[1024];
        new Random(1).nextBytes(database);
        byte[] snapshot = Arrays.copyOf(database, database.length + 32);
        System.arraycopy(DigestUtils.sha256(database), 0, snapshot, database.length, 32);
        return snapshot;
    }

    public static Path write(Path file, byte[] snapshot) throws IOException {
        try (FileChannel channel = Destination.create(file)) {
            write(channel, snapshot);
        }
        return file;
    }

    static void write(FileChannel file, byte[] snapshot) throws IOException {
        BackupWriter.write(file, contents("1.34.3", "3.5.16"), TRUST.files(), sink -> sink.accept(snapshot));
    }
}
