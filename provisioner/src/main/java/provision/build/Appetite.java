package provision.build;

/**
 * What building one program takes, in MiB. docs/tested.md says how the peaks were measured.
 *
 * @param compile the peak of the compiler on the largest package
 * @param link the peak of the linker, which runs alone
 * @param disk modules, compiled packages and the binary, with nothing cached
 */
record Appetite(int compile, int link, int disk, String basis) {
    /** The go command stays resident beside its tools. */
    private static final int GO_COMMAND = 100;
    /** Beside the largest package, the others are ordinary ones. */
    private static final int FURTHER_COMPILER = 250;

    private static final int MARGIN_PERCENT = 15;
    private static final String SCALED =
            "an estimate, from the links measured for etcd (399 MiB) and CoreDNS (1089 MiB)";

    static Appetite of(String binary) {
        return switch (binary) {
            case "etcd" -> new Appetite(296, 399, 1000, "peaks measured for etcd 3.6.15 with Go 1.26");
            case "kubelet", "kube-apiserver", "kube-controller-manager" -> new Appetite(1000, 2000, 5000, SCALED);
            case "kube-scheduler", "kube-proxy", "kubectl", "flanneld" -> new Appetite(600, 1100, 3000, SCALED);
            case "containerd", "ctr" -> new Appetite(500, 800, 2000, SCALED);
            case "etcdctl", "etcdutl", "containerd-shim-runc-v2" -> new Appetite(300, 400, 1000, SCALED);
            default -> new Appetite(300, 200, 500, "an estimate for a small program, most of which is Go's runtime");
        };
    }

    /** In bytes, with that many packages compiled at a time. */
    long memory(int parallel) {
        long peak = Math.max(link, compile + (parallel - 1L) * FURTHER_COMPILER) + GO_COMMAND;
        return (peak << 20) * (100 + MARGIN_PERCENT) / 100;
    }

    /** The most packages at a time that fit; 1 also if none does. */
    int parallelism(long available, int processors) {
        int parallel = Math.max(1, processors);
        while (parallel > 1 && memory(parallel) > available) {
            parallel--;
        }
        return parallel;
    }

    String account() {
        return "the greater of link (" + link + " MiB) and largest compile (" + compile + " MiB), plus " + GO_COMMAND
                + " MiB for go itself and " + MARGIN_PERCENT + "%; " + basis;
    }
}
