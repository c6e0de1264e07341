package provision.components.etcd;

import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import provision.cluster.Component;
import provision.cluster.FileFlags;
import provision.diagnostic.Finding;
import provision.host.Probe;
import provision.host.Script;
import provision.host.ServiceSpec;
import provision.kube.Layout;
import provision.plan.Change;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Resource;

/** etcd's own user, with its copies of the member's keys. */
public final class EtcdAccount {
    /** Keeps the copies that exist current. etcd reads key and certificate at each handshake, so they change together. */
    public static final Resource KEY_COPIES = resource(
            Script.of("etcd-account", "list-stale", Etcd.KEYS), Script.of("etcd-account", "refresh", Etcd.KEYS));

    private static final Pattern PATH = Pattern.compile("(?:^|(?<=[,=])|(?<=file://))/[^,]+");

    private EtcdAccount() {}

    private static Resource resource(Script list, Script make) {
        return Resource.lacking("etcd's own user with its keys", list, things -> Change.of("set up " + things, make));
    }

    public static Resource on(Machine host) {
        return resource(
                Script.of("etcd-account", "list", Etcd.KEYS),
                Script.of("etcd-account", "make", Etcd.KEYS, host.node().etcdDataDir(), Etcd.logDir(host)));
    }

    /** The data folder may be a disk that holds other things, so only the member's own files change hands. */
    public static ServiceSpec.Account account(Machine host) {
        String data = host.node().etcdDataDir();
        return new ServiceSpec.Account(
                "etcd",
                Stream.concat(
                                Stream.of(data),
                                host.node().extraFlags(Component.ETCD).stream()
                                        .filter(flag -> flag.content() != null)
                                        .flatMap(FileFlags::paths))
                        .toList(),
                Stream.concat(Stream.of(data + "/member"), ownLogDir(host).map(folder -> folder + "/."))
                        .toList());
    }

    private static Stream<String> ownLogDir(Machine host) {
        return Stream.of(Etcd.logDir(host)).filter(folder -> !folder.equals(Etcd.dataDir(host) + "/member/wal"));
    }

    /** Why etcd would not start under that user, a reason on each line. */
    public static Probe<String> obstacles(Machine host) {
        Stream<String> ours = Stream.concat(
                        Stream.of(host.binary(Component.ETCD.binary()), Layout.PKI + "/etcd", Etcd.KEYS),
                        Stream.concat(Stream.of(host.node().etcdDataDir()), ownLogDir(host))
                                .map(folder -> folder.replaceFirst("[^/]+/*$", "")))
                .map(path -> "x " + path);
        Stream<String> users = host.node().extraFlags(Component.ETCD).stream()
                .filter(flag -> !flag.name().equals("wal-dir") && flag.content() == null)
                .flatMap(flag -> PATH.matcher(Objects.toString(flag.value(), ""))
                        .results()
                        .map(path -> (flag.name().equals("log-outputs") ? "w " : "r ") + path.group()));
        return Probe.text(Script.of("etcd-access", Stream.concat(ours, users).toList()));
    }

    public static Expectation staysRoot(String obstacles) {
        Finding finding = Finding.warning("etcd-as-root", "etcd runs as root, since it could not start as its own user")
                .seen(obstacles)
                .fix("let that user through the folders above each path (chmod o+x), and give it the files that"
                        + " etcd_extra_args names (chown etcd); `up` then restarts etcd under it");
        return Expectation.finding("etcd's user", List.of(finding));
    }
}
