package provision.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import provision.testing.Recorded;

class HostRecordTest {
    private static final String FORMAT_1 = """
            format 1
            cluster 7c1e
            node alpha
            address 198.51.100.11
            setting etcd_data_dir /srv/my etcd
            etcd Alpha 198.51.100.11
            control-plane Alpha 198.51.100.11
            """;

    @Test
    void readsAndWritesFormatOne() {
        HostRecord record = HostRecord.parse(FORMAT_1);

        assertThat(record.settings()).containsEntry("etcd_data_dir", "/srv/my etcd");
        assertThat(record.render()).isEqualTo(FORMAT_1);
    }

    @Test
    void aDamagedRecordIsUnknownRatherThanAbsent() {
        Probe<HostRecord> probe = HostRecord.probe();

        assertThat(Recorded.answers()
                        .file(HostRecord.PATH, "")
                        .to(List.of(probe))
                        .get(probe)
                        .reason())
                .contains("no format");
    }
}
