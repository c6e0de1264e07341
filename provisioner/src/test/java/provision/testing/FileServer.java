package provision.testing;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Serves files on loopback, with ranges, and misbehaves as it is told. */
public final class FileServer implements AutoCloseable {
    public final Map<String, byte[]> files = new ConcurrentHashMap<>();

    /** Each is a path, and the range if one was asked for. */
    public final List<String> requests = new CopyOnWriteArrayList<>();

    public volatile HttpHandler usual = this::serve;

    private final Queue<HttpHandler> next = new ConcurrentLinkedQueue<>();
    private final ExecutorService pool = Executors.newCachedThreadPool();
    private final HttpServer server;

    public FileServer() throws IOException {
        this(HttpServer.create());
    }

    public FileServer(HttpServer server) throws IOException {
        this.server = server;
        server.bind(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
        server.setExecutor(pool);
        server.createContext("/", exchange -> {
            String range = exchange.getRequestHeaders().getFirst("Range");
            requests.add(exchange.getRequestURI().getPath() + (range == null ? "" : " " + range));
            Objects.requireNonNullElse(next.poll(), usual).handle(exchange);
            exchange.close();
        });
        server.start();
    }

    public int port() {
        return server.getAddress().getPort();
    }

    public String url() {
        return "http://127.0.0.1:" + port();
    }

    /** Leads every upstream server here, so that no test can reach a real one. */
    public static String mirrors(String url) {
        return Stream.of("https://dl.k8s.io", "https://github.com", "registry.k8s.io", "docker.io", "ghcr.io")
                .map(prefix -> "\"" + prefix + "\": \"" + url + "\"")
                .collect(Collectors.joining(", ", "download_mirrors: {", "}"));
    }

    /** Answers the coming requests, one each. */
    public void first(HttpHandler... handlers) {
        next.addAll(List.of(handlers));
    }

    public static HttpHandler status(int code, String... header) {
        return exchange -> {
            if (header.length > 0) {
                exchange.getResponseHeaders().set(header[0], header[1]);
            }
            exchange.sendResponseHeaders(code, -1);
        };
    }

    public void serve(HttpExchange exchange) throws IOException {
        serve(exchange, Integer.MAX_VALUE);
    }

    /** Promises the whole, and sends at most so many bytes of it. */
    public void serve(HttpExchange exchange, int most) throws IOException {
        byte[] file = files.get(exchange.getRequestURI().getPath());
        String range = exchange.getRequestHeaders().getFirst("Range");
        int start = range == null ? 0 : Integer.parseInt(range.replaceAll("bytes=|-.*", ""));
        if (file == null || start >= file.length) {
            exchange.sendResponseHeaders(file == null ? 404 : 416, -1);
            return;
        }
        if (range != null) {
            exchange.getResponseHeaders()
                    .set("Content-Range", "bytes " + start + "-" + (file.length - 1) + "/" + file.length);
        }
        exchange.sendResponseHeaders(range == null ? 200 : 206, file.length - start);
        exchange.getResponseBody().write(file, start, Math.min(most, file.length - start));
        exchange.getResponseBody().flush();
    }

    /** Sends so many bytes, and hangs up. */
    public HttpHandler cutAfter(int bytes) {
        return exchange -> {
            serve(exchange, bytes);
            exchange.getResponseBody().close();
        };
    }

    @Override
    public void close() {
        server.stop(0);
        pool.shutdownNow();
    }
}
