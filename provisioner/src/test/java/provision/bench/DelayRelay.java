package provision.bench;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/**
 * Adds a delay to SSH connections, for kernels without netem. Its arguments are the round trip in milliseconds and the
 * hosts' addresses; it prints a loopback port for each.
 */
public final class DelayRelay {
    private DelayRelay() {}

    /** No bytes is the end of the stream. */
    private record Piece(long due, byte[] bytes) {}

    private interface Work {
        void run() throws IOException, InterruptedException;
    }

    public static void main(String[] arguments) throws IOException {
        long oneWay = TimeUnit.MILLISECONDS.toNanos(Long.parseLong(arguments[0])) / 2;
        List<String> ports = new ArrayList<>();
        for (String address : Arrays.copyOfRange(arguments, 1, arguments.length)) {
            ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
            ports.add(Integer.toString(server.getLocalPort()));
            start(() -> {
                while (true) {
                    Socket near = server.accept();
                    Socket far = new Socket(address, 22);
                    carry(near, far, oneWay);
                    carry(far, near, oneWay);
                }
            });
        }
        System.out.println(String.join(" ", ports));
    }

    private static void carry(Socket from, Socket to, long delay) throws IOException {
        to.setTcpNoDelay(true);
        BlockingQueue<Piece> underWay = new LinkedBlockingQueue<>();
        start(() -> {
            byte[] buffer = new byte[256 * 1024];
            try {
                for (int count = from.getInputStream().read(buffer);
                        count > 0;
                        count = from.getInputStream().read(buffer)) {
                    underWay.put(new Piece(System.nanoTime() + delay, Arrays.copyOf(buffer, count)));
                }
            } finally {
                underWay.put(new Piece(System.nanoTime() + delay, new byte[0]));
            }
        });
        start(() -> {
            try (to) {
                for (Piece piece = underWay.take(); piece.bytes().length > 0; piece = underWay.take()) {
                    TimeUnit.NANOSECONDS.sleep(piece.due() - System.nanoTime());
                    to.getOutputStream().write(piece.bytes());
                }
            }
        });
    }

    private static void start(Work work) {
        new Thread(() -> {
                    try {
                        work.run();
                    } catch (IOException | InterruptedException closed) {
                        // One end has gone, and the other learns of it when its socket is closed.
                    }
                })
                .start();
    }
}
