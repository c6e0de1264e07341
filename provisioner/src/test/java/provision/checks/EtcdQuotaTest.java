package provision.checks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import provision.diagnostic.Finding;
import provision.plan.Site;
import provision.testing.Recorded;
import provision.testing.Sites;

class EtcdQuotaTest {
    private static List<Finding> judge(String flags, long mebibytes) {
        Site site = Sites.of(1, 1).with("etcd_extra_args: " + flags).build();
        return Recorded.answers()
                .present("etcdctl.sh", "[{\"Status\":{\"dbSize\":" + (mebibytes << 20) + ",\"dbSizeInUse\":1048576}}]")
                .judgedBy(EtcdQuota.hasRoom(site, site.machines().get("node1")));
    }

    @Test
    void warnsFromFourFifthsOfTheQuotaInForce() {
        assertThat(judge("{}", 1638)).isEmpty();
        assertThat(judge("{}", 1639)).singleElement().satisfies(finding -> {
            assertThat(finding.blocks()).isFalse();
            assertThat(finding.message()).contains("80%");
        });
        assertThat(judge("{quota-backend-bytes: 0}", 1639)).hasSize(1);
        assertThat(judge("{quota-backend-bytes: 8589934592}", 1639)).isEmpty();
        assertThat(judge("{quota-backend-bytes: -1}", 9000)).isEmpty();
    }
}
