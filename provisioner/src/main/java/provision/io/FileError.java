package provision.io;

import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;

/** Puts a failed file operation into words. The JDK gives only a path as the message of the commonest ones. */
public final class FileError {
    private FileError() {}

    public static String describe(Exception error) {
        String message = Objects.requireNonNullElse(error.getMessage(), error.toString());
        if (error instanceof AccessDeniedException) {
            return message + ": permission denied";
        }
        if (error instanceof NoSuchFileException) {
            return message + ": no such file or folder";
        }
        return error instanceof FileAlreadyExistsException ? message + ": a file is in the way" : message;
    }
}
