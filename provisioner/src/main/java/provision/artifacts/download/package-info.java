/** Obtains files and images from upstream, from mirrors and from registries. */
@NullMarked
package provision.artifacts.download;

import org.jspecify.annotations.NullMarked;
