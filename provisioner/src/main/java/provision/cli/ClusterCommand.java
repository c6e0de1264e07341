package provision.cli;

import picocli.CommandLine.Mixin;

/** A command that takes the common options. */
abstract class ClusterCommand implements Action {
    /** In the help, a command's own options come before the common ones. */
    static final int FIRST = -2;

    @Mixin
    CommonOptions options = new CommonOptions();

    @Override
    public CommonOptions options() {
        return options;
    }

    /** One that obtains files, for the hosts' architectures or for those given. */
    abstract static class ForArchitectures extends ClusterCommand {
        @Mixin
        ArchOption arch = new ArchOption();

        @Override
        public void validate() {
            options.validate(true);
            arch.architectures();
        }
    }
}
