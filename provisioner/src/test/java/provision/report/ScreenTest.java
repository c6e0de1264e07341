package provision.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ScreenTest {
    private final Emulator terminal = new Emulator(40, 6);
    private final Screen screen = new Screen(terminal::write, terminal::write, terminal);

    @BeforeEach
    void showFooter() {
        screen.open();
        screen.show(room -> List.of("grid", room.columns() + " wide"));
        screen.redraw();
    }

    @Test
    void bothStreamsScrollAboveTheFooter() {
        screen.out("one");
        screen.err("two");
        assertThat(terminal.text()).isEqualTo("one\ntwo\ngrid\n39 wide\n");
        screen.close();
        assertThat(terminal.text()).isEqualTo("one\ntwo\n");
    }

    @Test
    void aFloodLosesNoLine() {
        List<String> lines = IntStream.range(0, 50).mapToObj(n -> "line " + n).toList();
        lines.forEach(screen::out);
        screen.redraw();
        assertThat(terminal.text()).isEqualTo(String.join("\n", lines) + "\ngrid\n39 wide\n");
    }

    @Test
    void aQuestionHasTheTerminalToItself() {
        String asking = screen.during(() -> {
            terminal.write("Trust it? ");
            screen.redraw();
            screen.err("meanwhile");
            String seen = terminal.text();
            terminal.write("yes\n");
            return seen;
        });
        screen.redraw();
        assertThat(asking).isEqualTo("Trust it?\n");
        assertThat(terminal.text()).isEqualTo("Trust it? yes\nmeanwhile\ngrid\n39 wide\n");
    }

    @Test
    void closingPrintsWhatAnUnansweredQuestionHeldBack() {
        String seen = screen.during(() -> {
            screen.out("Interrupted");
            screen.close();
            return terminal.text();
        });
        assertThat(seen).isEqualTo("Interrupted\n");
    }

    @Test
    void anEchoedCtrlCIsWiped() {
        terminal.write("^C");
        screen.err("Stopping");
        assertThat(terminal.text()).isEqualTo("Stopping\ngrid\n39 wide\n");
    }

    @Test
    void itMeasuresAgainOnlyAfterAResize() {
        screen.redraw();
        assertThat(terminal.measured).isOne();
        terminal.resize(30, 6);
        screen.resized();
        screen.redraw();
        screen.redraw();
        assertThat(terminal.measured).isEqualTo(2);
        assertThat(terminal.text()).isEqualTo("grid\n29 wide\n");
    }

    @Test
    void whatTheShellWroteDuringCtrlZStays() {
        terminal.write("$ fg\n");
        screen.disturbed();
        screen.redraw();
        assertThat(terminal.text()).endsWith("$ fg\ngrid\n39 wide\n");
    }

    @Test
    void aTerminalWithoutASizeIsTakenFor80By24() {
        assertThat(Tty.size("50 132\n")).isEqualTo(new Window.Size(132, 50));
        assertThat(Tty.size("0 0\n")).isEqualTo(new Window.Size(80, 24));
        assertThat(Tty.size("sh: stty: not found\n")).isEqualTo(new Window.Size(80, 24));
    }

    @Test
    void aScreenThatCannotOpenOnlyPassesLinesOn() {
        List<String> out = new ArrayList<>();
        Screen plain = new Screen(out::add, out::add, new Tty(Map.of("TERM", "dumb"), (name, action) -> {}));
        assertThat(plain.open()).isFalse();
        plain.out("one");
        plain.close();
        assertThat(out).containsExactly("one\n");
    }
}
