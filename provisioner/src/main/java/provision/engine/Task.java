package provision.engine;

import org.jspecify.annotations.Nullable;

/** One stage on one host, or on the whole cluster when the host is null. */
public record Task(String stage, @Nullable String host) {}
