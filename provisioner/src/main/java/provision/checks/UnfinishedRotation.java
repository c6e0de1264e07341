package provision.checks;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.plan.Check;
import provision.plan.Rotation;
import provision.plan.Site;

/** Every command works during a rotation, but it is not done until the old key is gone. */
public final class UnfinishedRotation implements Check {
    @Override
    public boolean inStatus() {
        return true;
    }

    @Override
    public List<Finding> judgeTogether(Site site, Map<String, Observations> seen) {
        return site.trust().rotation().stream()
                .map(rotation -> Finding.warning(
                                "rotation-unfinished",
                                "a rotation has begun and not ended, so the old key may still be trusted")
                        .seen("that of " + rotation.kind().word() + " is in its phase "
                                + rotation.phase().name().toLowerCase(Locale.ROOT)
                                + (rotation.kind() == Rotation.Kind.CA && rotation.phase() == Rotation.Phase.TRUST
                                        ? "\nthe old CA still signs, so a kubeconfig that is written now ends with the rotation"
                                        : ""))
                        .fix("run it again, which goes on from there")
                        .then("provision rotate " + rotation.kind().word()))
                .toList();
    }
}
