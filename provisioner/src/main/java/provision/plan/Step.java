package provision.plan;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Finding;
import provision.diagnostic.Secret;
import provision.host.Observations;
import provision.host.Observer;
import provision.host.Probe;

/** One part of a stage's work. */
public sealed interface Step {
    void accept(Visitor visitor) throws InterruptedException;

    /** For whoever must not overlook a kind of step: a run, and {@code status}. */
    interface Visitor {
        void converge(Converge step) throws InterruptedException;

        void run(Run step) throws InterruptedException;

        void expect(Expect step) throws InterruptedException;

        void inspect(Inspect step) throws InterruptedException;

        void then(Then step) throws InterruptedException;

        void trial(Trial step) throws InterruptedException;

        void act(Act step) throws InterruptedException;

        void afterwards(Afterwards step) throws InterruptedException;

        void saveKubeconfig(SaveKubeconfig step) throws InterruptedException;

        void skip(Skip step) throws InterruptedException;
    }

    /** Who makes a check. */
    enum When {
        ALWAYS,
        /** It is a condition for what follows, and says nothing of a finished host. */
        RUN,
        /** A run has made it in preflight. */
        STATUS
    }

    /** Resources that are observed together, then put right in order. */
    record Converge(List<Resource> resources) implements Step {
        @Override
        public void accept(Visitor visitor) throws InterruptedException {
            visitor.converge(this);
        }
    }

    /** Services that are started together if they need it, and then awaited. */
    record Run(List<Service> services, Start start) implements Step {
        public boolean keepDefinition() {
            return start != Start.AS_DESCRIBED;
        }

        @Override
        public void accept(Visitor visitor) throws InterruptedException {
            visitor.run(this);
        }
    }

    /** With which definition services run, and what restarts them. */
    enum Start {
        AS_DESCRIBED,
        /** They stay as the host defines them, and restart only for their other inputs. */
        AS_DEFINED,
        /** They stay as the host defines them, and restart in any case. */
        ANEW
    }

    /** A check, awaited on the given host; null is the host at hand. */
    record Expect(Expectation expectation, @Nullable Machine host, When when) implements Step {
        @Override
        public void accept(Visitor visitor) throws InterruptedException {
            visitor.expect(this);
        }
    }

    /** A check whose next question depends on the last answer. */
    record Inspect(Function<Observer, List<Finding>> inspection) implements Step {
        @Override
        public void accept(Visitor visitor) throws InterruptedException {
            visitor.inspect(this);
        }
    }

    /** Work that can only be described once something has been observed. */
    record Then(String description, List<Probe<?>> probes, Function<Observations, Work> next) implements Step {
        @Override
        public void accept(Visitor visitor) throws InterruptedException {
            visitor.then(this);
        }
    }

    /** Work that proves the cluster and leaves nothing behind. It runs only if a host has changed since it last passed. */
    record Trial(String description, Work work, Change cleanUp) implements Step {
        @Override
        public void accept(Visitor visitor) throws InterruptedException {
            visitor.trial(this);
        }
    }

    /**
     * What is not a state, such as draining a node. It counts as a change and a dry run only names it, so a
     * {@link Then} before it observes whether it is needed, and a check after it that it worked. One without a description only keeps our records.
     *
     * @param disturbs whether it interrupts the host's service, as a restart does
     *
     */
    record Act(String description, boolean disturbs, ActionContext.Action action) implements Step {
        @Override
        public void accept(Visitor visitor) throws InterruptedException {
            visitor.act(this);
        }
    }

    /** Work that ends the task, once the node has passed its turn: a rollback might need what it removes. */
    record Afterwards(Work work) implements Step {
        @Override
        public void accept(Visitor visitor) throws InterruptedException {
            visitor.afterwards(this);
        }
    }

    /** Brings the operator's kubeconfig up to date. No two run at once. */
    record SaveKubeconfig(Update update) implements Step {
        /** Gives the new text. */
        @FunctionalInterface
        public interface Update {
            /** The operator is who runs provision, as "user@machine". */
            Secret apply(Optional<Secret> held, String operator, ActionContext context) throws InterruptedException;
        }

        @Override
        public void accept(Visitor visitor) throws InterruptedException {
            visitor.saveKubeconfig(this);
        }
    }

    /** Ends the stage as skipped. */
    record Skip(String reason, List<Finding> findings) implements Step {
        @Override
        public void accept(Visitor visitor) throws InterruptedException {
            visitor.skip(this);
        }
    }
}
