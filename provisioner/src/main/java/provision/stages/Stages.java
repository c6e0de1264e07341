package provision.stages;

import java.util.List;
import java.util.Set;
import provision.cluster.Role;
import provision.plan.Stage;
import provision.plan.Step;
import provision.plan.Work;

/** The built-in stages. */
public final class Stages {
    static final Set<Role> EVERY_HOST = Set.of(Role.values());
    static final Set<Role> NODES = Set.of(Role.CONTROL_PLANE, Role.WORKER);
    static final Work SPARED = Work.NONE.and(new Step.Skip("the kernel is too old for node services", List.of()));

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
