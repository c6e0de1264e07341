package provision.ssh;

import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;

/** What an SSH connection's bytes travel on: a socket, a jump host's channel, or a ProxyCommand's pipes. */
interface Carrier {
    InputStream input() throws IOException;

    void write(byte[] bytes, int offset, int length) throws IOException;

    boolean isClosed();

    /** Does not wait for the other side, and ends the reads and writes that do. */
    void close() throws IOException;

    /** A TCP connection from the controller. */
    record Direct(Socket socket) implements Carrier {
        @Override
        public InputStream input() throws IOException {
            return socket.getInputStream();
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            socket.getOutputStream().write(bytes, offset, length);
        }

        @Override
        public boolean isClosed() {
            return socket.isClosed();
        }

        @Override
        public void close() throws IOException {
            socket.close();
        }
    }
}
