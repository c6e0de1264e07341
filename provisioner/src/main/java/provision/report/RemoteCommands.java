package provision.report;

/** Which remote commands a report shows. Finished uploads go with those that change a host. */
public enum RemoteCommands {
    HIDDEN,
    WITHOUT_PROBES,
    ALL
}
