package provision.stages;

import java.util.List;
import provision.plan.Stage;
import provision.plan.Work;

/** The built-in stages. */
public final class Stages {

    static final Work SPARED = Work.skip("the kernel is too old for node services");

    private Stages() {}

    public static List<Stage> builtIn() {
        return List.of(
                new PrepareStage(),
                new BinariesStage(),
                new CertsStage(),
                new EtcdStage(),
                new ControlPlaneStage(),
                new RuntimeStage(),
                new NodeStage(),
                new NetworkStage(),
                new DnsStage(),
                new VerifyStage());
    }
}
