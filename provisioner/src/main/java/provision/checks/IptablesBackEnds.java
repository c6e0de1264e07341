package provision.checks;

import java.util.List;
import provision.diagnostic.Finding;
import provision.diagnostic.Observation;
import provision.host.Fields;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Site;

/** The kernel applies both legacy and nft rules, and each tool shows only its own. */
final class IptablesBackEnds implements Check {
    private static final Probe<Fields> RULES = Probe.fields(Script.of("iptables-back-ends"));

    @Override
    public List<Probe<?>> probes(Site site, Machine host) {
        return host.node().runsPods() ? List.of(RULES) : List.of();
    }

    @Override
    public List<Finding> judge(Site site, Machine host, Observations seen) {
        if (!host.node().runsPods()) {
            return List.of();
        }
        Observation<Fields> rules = seen.get(RULES);
        if (rules.isUnknown()) {
            return List.of(
                    Finding.unknown("iptables-mixed", "could not tell whether both iptables back ends hold rules")
                            .seen(rules.reason())
                            .fix("compare the output of iptables-legacy-save and iptables-nft-save"));
        }
        return rules
                .ignoringUnknown()
                .filter(fields -> !fields.all("rule").isEmpty())
                .map(IptablesBackEnds::mixed)
                .stream()
                .toList();
    }

    private static Finding mixed(Fields fields) {
        String used = fields.one("used");
        String other = used.equals("nft") ? "legacy" : "nft";
        return Finding.warning(
                        "iptables-mixed",
                        "both iptables back ends are in use, so rules that `iptables` does not show can drop pod traffic")
                .seen("iptables, and so kube-proxy, writes to " + used + "; " + other + " holds " + fields.one("count")
                        + " more:\n" + String.join("\n", fields.all("rule")))
                .fix("read them with iptables-" + other
                        + "-save; remove them if they are stale, or else use that back end alone: `update-alternatives --set iptables /usr/sbin/iptables-"
                        + other + "`, then reboot");
    }
}
