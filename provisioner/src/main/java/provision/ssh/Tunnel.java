package provision.ssh;

import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import net.schmizz.sshj.common.IOUtils;
import net.schmizz.sshj.connection.channel.Channel;

/** A connection that a jump host forwards. */
final class Tunnel implements Carrier {
    private final Channel channel;
    private final Outlet outlet;
    private final Wire under;
    private volatile boolean closed;

    Tunnel(Channel channel, Wire under) {
        this.channel = channel;
        this.outlet = new Outlet(channel.getOutputStream());
        this.under = under;
    }

    @Override
    public InputStream input() {
        return channel.getInputStream();
    }

    /** Waits for the window here, because closing the wire would not end sshj's own wait for it. */
    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        int done = 0;
        while (done < length) {
            if (isClosed() || !channel.isOpen()) {
                throw new IOException("the jump host closed the connection");
            }
            int count = (int) Math.min(length - done, channel.getRemoteWinSize());
            if (count == 0) {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
            } else {
                outlet.send(bytes, offset + done, count);
                done += count;
            }
        }
    }

    @Override
    public boolean isClosed() {
        return closed || under.isClosed();
    }

    @Override
    public void close() throws IOException {
        closed = true;
        channel.getInputStream().close();
        // sshj waits for the jump host to confirm.
        Thread closer = new Thread(() -> IOUtils.closeQuietly(channel), "ssh");
        closer.setDaemon(true);
        closer.start();
    }
}
