package provision.components;

import java.util.List;
import java.util.Map;
import provision.plan.Installable;
import provision.plan.Machine;
import provision.plan.Site;

/** The daemons among what a cluster runs. */
public final class Daemons {
    private Daemons() {}

    public static List<Daemon> on(Site site, Machine host) {
        return among(site.parts(host), Daemon.class);
    }

    /** Those that take flags from the inventory. */
    public static List<ComponentDaemon> components(Site site, Machine host) {
        return among(site.parts(host), ComponentDaemon.class);
    }

    /** Those of the pod network. */
    public static List<Daemon> ofNetwork(Site site, Machine host) {
        return on(site, host).stream()
                .filter(site.podNetwork().parts()::contains)
                .toList();
    }

    /** Those that go by a certificate of the cluster's. */
    public static List<Daemon> identified(Site site, Machine host) {
        return on(site, host).stream()
                .filter(daemon -> !daemon.identities(site, host).isEmpty())
                .toList();
    }

    public static List<String> names(List<? extends Daemon> daemons) {
        return daemons.stream().map(Daemon::name).toList();
    }

    public static List<Map<String, Object>> rights(Site site) {
        return among(site.blueprint().parts(), Daemon.class).stream()
                .flatMap(daemon -> daemon.rights().stream())
                .toList();
    }

    public static <T> List<T> among(List<? extends Installable> parts, Class<T> kind) {
        return parts.stream().filter(kind::isInstance).map(kind::cast).toList();
    }
}
