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
                PrepareStage.STAGE,
                BinariesStage.STAGE,
                CertsStage.STAGE,
                EtcdStage.STAGE,
                ControlPlaneStage.STAGE,
                RuntimeStage.STAGE,
                NodeStage.STAGE,
                NetworkStage.STAGE,
                DnsStage.STAGE,
                AddOnsStage.STAGE,
                VerifyStage.STAGE);
    }
}
