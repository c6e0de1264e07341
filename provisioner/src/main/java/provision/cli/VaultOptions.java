package provision.cli;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Option;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Secret;
import provision.inventory.AnsibleConfig;
import provision.inventory.Vault;
import provision.io.SavedText;
import provision.ssh.ShellWords;

/** Where the passwords for Ansible Vault come from. */
final class VaultOptions {
    private static final String VARIABLE = "ANSIBLE_VAULT_PASSWORD_FILE";
    private static final String PROMPT = "prompt";

    @Option(
            names = {"-J", "--ask-vault-pass", "--ask-vault-password"},
            description = "Ask for the Ansible Vault password.")
    boolean ask;

    @Option(
            names = {"--vault-password-file", "--vault-pass-file"},
            paramLabel = "FILE",
            description = "Read the Vault password from this file, or run it if it is executable. Repeatable.")
    List<String> files = new ArrayList<>();

    @Option(
            names = "--vault-id",
            paramLabel = "ID@FILE",
            description = "The same for one vault id; FILE may be \"prompt\". Repeatable.")
    List<String> ids = new ArrayList<>();

    /** Questions are asked at once, in a fixed order; a file is read only if something needs decrypting. */
    Vault open(Surroundings surroundings, AnsibleConfig config) {
        List<String> sources = new ArrayList<>(ids);
        files.forEach(file -> sources.add("@" + file));
        config.vaultPasswordFile().ifPresent(file -> sources.add("@" + file));
        List<Vault.Password> typed = new ArrayList<>();
        if (ask) {
            typed.add(typed(surroundings, ""));
        }
        sources.stream().filter(id -> file(id).equals(PROMPT)).forEach(id -> typed.add(typed(surroundings, label(id))));
        return new Vault(() -> Stream.concat(
                        typed.stream(),
                        sources.stream()
                                .filter(id -> !file(id).equals(PROMPT))
                                .map(id -> stored(surroundings.path(file(id)), label(id))))
                .toList());
    }

    /** These options as they were typed, each after a space. */
    String typed() {
        StringBuilder line = new StringBuilder(ask ? " --ask-vault-pass" : "");
        files.forEach(file -> line.append(" --vault-password-file ").append(ShellWords.quote(file)));
        ids.forEach(id -> line.append(" --vault-id ").append(ShellWords.quote(id)));
        return line.toString();
    }

    private static Vault.Password typed(Surroundings surroundings, String label) {
        Secret password = surroundings
                .prompter()
                .secret("Vault password" + (label.isEmpty() ? "" : " (" + label + ")"))
                .map(answer -> new Secret(answer.reveal().strip()))
                .filter(answer -> !answer.reveal().isEmpty())
                .orElseThrow(() -> new Failure(Finding.error("password-prompt", "no Vault password was typed")
                        .seen("nothing was typed on a terminal or piped to stdin")
                        .fix("run it on a terminal, or use --vault-password-file FILE")));
        return new Vault.Password(password, "the password that was typed");
    }

    private static String label(String id) {
        return id.substring(0, Math.max(0, id.indexOf('@')));
    }

    private static String file(String id) {
        return id.substring(id.indexOf('@') + 1);
    }

    private static Vault.Password stored(Path file, String label) {
        String password;
        try {
            password = isProgram(file)
                    ? printedBy(file, label).replaceAll("^[\r\n]+|[\r\n]+\\z", "")
                    : SavedText.strict(Files.readAllBytes(file)).strip();
        } catch (CharacterCodingException e) {
            throw unusable(file, "it is neither UTF-8 nor UTF-16 text");
        } catch (IOException e) {
            throw unusable(
                    file,
                    !Files.exists(file)
                            ? "it does not exist"
                            : Files.isReadable(file) ? String.valueOf(e.getMessage()) : "permission denied");
        }
        if (password.isEmpty()) {
            throw unusable(file, "the password is empty");
        }
        return new Vault.Password(new Secret(password), "the password from " + file);
    }

    /** Some file systems mark every file executable, and a shell that ran a password would print it. */
    private static boolean isProgram(Path file) throws IOException {
        if (!Files.isRegularFile(file) || !Files.isExecutable(file)) {
            return false;
        }
        try (InputStream stream = Files.newInputStream(file)) {
            String start = SavedText.lenient(stream.readNBytes(64));
            return start.startsWith("#!") || start.contains("\0");
        }
    }

    /** It keeps the terminal, on which a password manager may want to ask something. */
    private static String printedBy(Path file, String label) throws IOException {
        List<String> command = new ArrayList<>(List.of(file.toAbsolutePath().toString()));
        if (!label.isEmpty() && file.toString().matches(".*-client(\\.\\w+)?")) {
            command.addAll(List.of("--vault-id", label));
        }
        Process process = new ProcessBuilder(command)
                .redirectInput(ProcessBuilder.Redirect.INHERIT)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        int status = process.onExit().join().exitValue();
        if (status != 0) {
            throw unusable(file, "it is a program, and ended with status " + status);
        }
        return output;
    }

    private static Failure unusable(Path file, String seen) {
        return new Failure(Finding.error("vault-password-file", file + " gives no Vault password")
                .seen(seen)
                .fix("point --vault-password-file or " + VARIABLE + " at a file that holds the password, or at a"
                        + " program that prints it"));
    }
}
