package provision.checks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.plan.Check;
import provision.plan.Site;
import provision.testing.Recorded;
import provision.testing.Sites;

class EncryptionKeysTest {
    private static final String OLD = "- {name: old, secret: MDEyMzQ1Njc4OWFiY2RlZg==}\n";
    private static final String NEW = "- {name: new, secret: ZmVkY2JhOTg3NjU0MzIxMA==}\n";

    private static List<Finding> judge(String first, String second) {
        Site site = Sites.of(2, 2)
                .with("kube_apiserver_extra_args: [--encryption-provider-config=/etc/mine.yaml]")
                .build();
        Check check = new EncryptionKeys();
        Map<String, Observations> seen = new HashMap<>();
        check.rounds()
                .get(0)
                .probes(site, Map.of())
                .forEach((name, probes) -> seen.put(
                        name,
                        Recorded.answers()
                                .file(
                                        "/etc/mine.yaml",
                                        "kind: EncryptionConfiguration\n" + (name.equals("node1") ? first : second))
                                .to(probes)));
        return check.judgeTogether(site, seen);
    }

    @Test
    void aKeyThatOneHostLacksIsAnErrorAndAnotherOrderIsNot() {
        assertThat(judge(OLD + NEW, NEW + OLD)).isEmpty();
        assertThat(judge(OLD, NEW + OLD))
                .singleElement()
                .returns(true, Finding::blocks)
                .returns("1 key(s) in node1:/etc/mine.yaml\n2 key(s) in node2:/etc/mine.yaml", Finding::evidence);
    }
}
