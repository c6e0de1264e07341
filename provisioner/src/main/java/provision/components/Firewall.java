package provision.components;

import java.util.ArrayList;
import java.util.List;
import provision.host.Fields;
import provision.host.Probe;
import provision.host.Script;

/** A firewall that is on, with its rules. */
public interface Firewall {
    /** How a rule that is lacking would show. */
    enum Effect {
        /** A port is closed. */
        CLOSED,
        /** A rule of the operator's closes a port. That one is not ours to overrule. */
        DENIED,
        /** Packets between pods are not forwarded. */
        PODS,
        /** It is open now, and will not be after a reload or a boot. */
        UNSAVED
    }

    /**
     * Something that the firewall stops.
     *
     * @param what such as "6443/tcp (the apiserver)"
     * @param byHand the command that would let it through
     * @param rule the same as arguments of {@code open-firewall.sh}
     */
    record Gap(Effect effect, String what, String byHand, List<String> rule) {}

    String name();

    /** What decides, for the evidence. */
    String policy(FirewallRules traffic);

    List<Gap> gaps(FirewallRules traffic);

    /** As it would be without the rule of ours that opens this port to anyone. */
    Firewall without(FirewallRules.Port port);

    static Probe<List<Firewall>> probe() {
        return Probe.of(Script.of("firewall"), text -> {
            Fields fields = Fields.parse(text, ' ');
            List<Firewall> active = new ArrayList<>();
            if (!fields.all("firewalld").isEmpty()) {
                active.add(new Firewalld(fields));
            }
            if (!fields.all("ufw").isEmpty()) {
                active.add(new Ufw(fields.all("ufw"), fields.one("ufw-forward")));
            }
            return active;
        });
    }
}
