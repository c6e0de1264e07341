package provision.report;

import java.util.List;
import provision.diagnostic.Finding;
import provision.engine.Event;

/** Shows one command's course. It is called by one thread at a time, and {@link #end} comes last. */
public interface Report {
    void event(Event event);

    /** A finding that belongs to no stage, such as bad usage or an unreadable file. */
    void problem(Finding finding);

    /** A remark for the operator. */
    void note(String text);

    /** Shows whatever it is holding back. */
    default void flush() {}

    void stages(List<StageListing> stages);

    void end(Summary summary);
}
