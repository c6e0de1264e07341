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

        void piloted(Piloted step) throws InterruptedException;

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

    /**
     * Services that are started together if they need it, and then awaited.
     *
     * @param keepDefinition whether they stay as the host defines them, and restart only for their other inputs
     */
    record Run(List<Service> services, boolean keepDefinition) implements Step {
        @Override
        public void accept(Visitor visitor) throws InterruptedException {
            visitor.run(this);
        }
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
     * {@link Then} before it observes whether it is needed, and a check after it that it worked.
     */
    record Act(String description, ActionContext.Action action) implements Step {
        @Override
        public void accept(Visitor visitor) throws InterruptedException {
            visitor.act(this);
        }
    }

    /**
     * A change that could cut off every host that gets it. The first host to come to it goes alone, and the others
     * follow together once it has passed there.
     */
    record Piloted(String description, Work work) implements Step {
        @Override
        public void accept(Visitor visitor) throws InterruptedException {
            visitor.piloted(this);
        }
    }

    /** Brings the operator's kubeconfig up to date, given the one in the state folder. */
    record SaveKubeconfig(Function<Optional<Secret>, Secret> update) implements Step {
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
