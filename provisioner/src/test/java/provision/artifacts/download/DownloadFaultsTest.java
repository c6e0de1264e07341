package provision.artifacts.download;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import provision.artifacts.ArtifactRequest;
import provision.artifacts.Progress;
import provision.artifacts.Supply;
import provision.diagnostic.Finding;
import provision.testing.FileServer;

class DownloadFaultsTest extends DownloadBench {
    @BeforeEach
    void knowTheSum() {
        stateSum();
    }

    @Test
    void aFileIsDownloadedOnceAndAgainIfTheCacheIsDamaged() throws Exception {
        Path file = delivered(KUBELET);
        assertThat(file).hasBinaryContent(PROGRAM).isExecutable();
        assertThat(delivered(KUBELET)).isEqualTo(file);
        assertThat(server.requests).containsExactly(PATH);
        Files.writeString(file, "rot");
        assertThat(delivered(KUBELET)).hasBinaryContent(PROGRAM);
    }

    @Test
    void aLineThatKeepsBreakingGetsThereByResuming() throws Exception {
        server.usual = server.cutAfter(2000);
        assertThat(delivered(KUBELET)).hasBinaryContent(PROGRAM);
        assertThat(server.requests).hasSize(6).startsWith(PATH, PATH + " bytes=2000-", PATH + " bytes=4000-");
        assertThat(progress)
                .extracting(Progress::state)
                .contains(Progress.State.RETRYING)
                .endsWith(Progress.State.DONE);
    }

    @Test
    void theNextRunGoesOnFromWhatArrived() throws Exception {
        server.first(server.cutAfter(3000));
        server.usual = FileServer.status(503);
        assertThat(refused("download-failed", KUBELET).evidence()).contains("HTTP 503", "kubelet 1.34.99 amd64");
        server.usual = server::serve;
        assertThat(delivered(KUBELET)).hasBinaryContent(PROGRAM);
        assertThat(server.requests).endsWith(PATH + " bytes=3000-");
    }

    @Test
    void aServerWithoutRangesIsReadFromTheStartAndNotForEver() throws Exception {
        server.usual = exchange -> {
            exchange.sendResponseHeaders(200, PROGRAM.length);
            exchange.getResponseBody().write(PROGRAM, 0, 3000);
            exchange.getResponseBody().flush();
            exchange.getResponseBody().close();
        };
        assertThat(refused("download-failed", KUBELET).evidence()).contains("after 3000 of 10004 bytes");
        server.usual = exchange -> {
            exchange.sendResponseHeaders(200, PROGRAM.length);
            exchange.getResponseBody().write(PROGRAM);
        };
        assertThat(delivered(KUBELET)).hasBinaryContent(PROGRAM);
    }

    @ParameterizedTest
    @CsvSource({"3000", "15000"})
    void aBeginningFromAnotherFileIsThrownAway(int length) throws Exception {
        server.files.put(PATH, new byte[20000]);
        server.first(exchange -> {
            server.serve(exchange, length);
            server.files.put(PATH, PROGRAM);
            exchange.getResponseBody().close();
        });
        assertThat(delivered(KUBELET)).hasBinaryContent(PROGRAM);
    }

    @Test
    void aSilentServerIsLeftAndAskedAgain() throws Exception {
        stall = Duration.ofSeconds(1);
        server.first(exchange -> {
            server.serve(exchange, 500);
            await(new CountDownLatch(1));
        });
        assertThat(delivered(KUBELET)).hasBinaryContent(PROGRAM);
        assertThat(progress).anyMatch(each -> each.note().startsWith("nothing came for 1 s"));
    }

    @Test
    void passingErrorsAreRetriedAndLastingOnesAreNot() throws Exception {
        server.first(FileServer.status(403), FileServer.status(404), FileServer.status(429, "Retry-After", "3600"));
        refused("download-denied", KUBELET);
        refused("download-not-found", KUBELET);
        refused("download-failed", KUBELET);
        server.first(FileServer.status(429), FileServer.status(502));
        assertThat(delivered(KUBELET)).hasBinaryContent(PROGRAM);
        assertThat(server.requests).hasSize(6);
    }

    @Test
    void aRedirectIsFollowedWithoutTheLogin() throws Exception {
        List<String> logins = new CopyOnWriteArrayList<>();
        try (FileServer front = new FileServer()) {
            mirror = front.url().replace("//", "//me:hunter2@");
            front.usual = exchange -> {
                logins.add(Objects.toString(exchange.getRequestHeaders().getFirst("Authorization"), "none"));
                FileServer.status(302, "Location", server.url() + PATH + "?signature=x")
                        .handle(exchange);
            };
            server.usual = exchange -> {
                logins.add(Objects.toString(exchange.getRequestHeaders().getFirst("Authorization"), "none"));
                server.serve(exchange);
            };
            server.first(FileServer.status(403));
            assertThat(refused("download-denied", KUBELET).toString()).doesNotContain("hunter2", "signature");
            assertThat(delivered(KUBELET)).hasBinaryContent(PROGRAM);
        }
        assertThat(logins).endsWith(Http.basic("me:hunter2"), "none");
    }

    @Test
    void redirectsThatLeadNowhereAreNamed() throws Exception {
        server.usual = FileServer.status(307, "Location", PATH);
        assertThat(refused("download-failed", KUBELET).evidence()).contains("more than 10 redirects");
        server.usual = FileServer.status(302);
        assertThat(refused("download-failed", KUBELET).evidence()).contains("no usable address");
    }

    @Test
    void aWrongFileIsNotKept() throws Exception {
        server.files.put(PATH, bytes("<html>please log in</html>"));
        assertThat(refused("download-checksum", KUBELET).evidence())
                .contains(DigestUtils.sha256Hex(PROGRAM), "download_checksums");
        try (Stream<Path> files = Files.walk(folder.resolve("cache"))) {
            assertThat(files.filter(Files::isRegularFile))
                    .allMatch(file -> file.toString().endsWith(".lock"));
        }
    }

    @Test
    void aDeadServerIsOneFindingForAllItsFiles() throws Exception {
        server.close();
        Finding finding = refused(
                "download-unreachable",
                KUBELET,
                new ArtifactRequest("runc", "arm64", "1.3.6"),
                new ArtifactRequest("pause", "amd64", "3.10"));
        assertThat(finding.message()).startsWith("127.0.0.1:");
        assertThat(finding.evidence()).contains("refused", "kubelet 1.34.99 amd64, runc 1.3.6 arm64, pause 3.10 amd64");
        assertThat(finding.from().variable()).isEqualTo("download_mirrors");
    }

    @Test
    void aCacheThatCannotBeWrittenIsNotBlamedOnTheServer() throws Exception {
        Files.writeString(folder.resolve("cache"), "in the way");
        refused("cache-unwritable", KUBELET, new ArtifactRequest("kubectl", "amd64", "1.34.3"));
    }

    @Test
    void aSecondRunWaitsForTheFirstAndUsesItsFile() throws Exception {
        CountDownLatch waiting = new CountDownLatch(1);
        Downloader other = downloader();
        FutureTask<Supply> second = new FutureTask<>(() -> other.obtain(List.of(KUBELET), each -> {
            if (each.note().contains("another run")) {
                waiting.countDown();
            }
        }));
        server.first(exchange -> {
            new Thread(second).start();
            await(waiting);
            server.serve(exchange);
        });
        assertThat(delivered(KUBELET))
                .hasBinaryContent(PROGRAM)
                .isEqualTo(second.get().files().get(KUBELET));
        assertThat(server.requests).hasSize(1);
    }

    @Test
    void offlineAsksNobody() throws Exception {
        Downloader offline = Downloader.offline(cluster(), folder.resolve("cache"));
        assertThat(offline.obtain(List.of(KUBELET), progress::add).files()).isEmpty();
        assertThat(server.requests).isEmpty();
        Path file = delivered(KUBELET);
        assertThat(offline.obtain(List.of(KUBELET), progress::add).files()).containsValue(file);
    }

    private static void await(CountDownLatch latch) {
        try {
            latch.await();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
