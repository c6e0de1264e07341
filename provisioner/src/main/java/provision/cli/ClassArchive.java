package provision.cli;

import java.io.File;

/** The launcher's archive of loaded classes. Only the running JVM knows whether it fits. */
final class ClassArchive {
    private ClassArchive() {}

    /** A JVM that refuses the archive starts slowly and says nothing. The launcher makes a missing one anew. */
    static void discardIfRefused() {
        String archive = System.getProperty("provision.archive");
        if (archive != null && !System.getProperty("java.vm.info", "").contains("sharing")) {
            // An archive that cannot be deleted costs only time.
            new File(archive).delete();
        }
    }
}
