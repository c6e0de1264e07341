title: Any program
signatures:
  - id: port-in-use
    rank: cause
    summary: A port is already in use
    cause: Another program, or an earlier copy of this one, listens there.
    fix: Find it with `ss -ltnp`, and stop it or choose another port.
    match:
      - "bind: address already in use"
      - "[ERROR Port-*is in use"
  - id: address-not-local
    rank: cause
    summary: A daemon is told to listen on an address that the host does not have
    cause: The address changed, or is a public one behind NAT.
    fix: Bind an address that `ip address` shows (ip), and only advertise the outer one (access_ip).
    match:
      - "bind: cannot assign requested address"
      - "not found in the host's network interfaces"
  - id: default-route-missing
    rank: cause
    summary: The host has no default route from which to choose its address
    cause: Kubernetes looks for one when it is given no address.
    fix: Name the address to advertise, or add a default route.
    match:
      - "no default routes found in"
      - "unable to select an IP from default routes"
  - id: disk-full
    rank: cause
    summary: A disk is full
    cause: It has no blocks or no inodes left.
    fix: Find it with `df -h` and `df -i`, and free or add space.
    match:
      - "no space left on device"
      - "disk quota exceeded"
    unless:
      - "inotify"
      - "/sys/fs/cgroup"
  - id: file-limits
    rank: cause
    summary: The limit on open files or inotify watches is reached
    cause: The defaults are too low for many containers. For inotify, "no space left" is not about a disk.
    fix: Raise fs.inotify.max_user_instances and max_user_watches, and the unit's LimitNOFILE.
    match:
      - "too many open files"
      - "inotify*no space left on device"
  - id: out-of-memory
    rank: cause
    summary: A process ran out of memory
    cause: The host or its cgroup had none left.
    fix: Add memory or raise the limit. `dmesg` shows what was using it.
    match:
      - "out of memory: Kill"
      - "killed by the OOM killer"
      - "Failed with result oom-kill"
      - "fatal error: {runtime: |}out of memory"
      - "OOMKilled"
      - "System OOM encountered"
    unless:
      - "({link|compile})"
      - "OOMKilled:false"
      - "/{link|compile}:"
    cleared:
      - "cmd/link/internal/ld.Main"
  - id: process-killed
    rank: lead
    summary: The process was killed from outside
    cause: SIGKILL comes from the kernel when memory runs out, from a stop that timed out, or from a person.
    fix: Look for that moment in `dmesg` and the system journal.
    match:
      - "Main process exited, code=killed, status=9"
      - "killed by KILL signal"
      - "make*] Error 137"
  - id: binary-architecture
    rank: cause
    summary: A program is built for another CPU, or is no program
    cause: The wrong file was downloaded, or an error page was saved in its place.
    fix: Compare `file PROGRAM` with `uname -m`, and fetch the right one.
    match:
      - "exec format error"
      - "cannot execute binary file"
  - id: binary-libraries
    rank: cause
    summary: A program needs a newer C library, or a library that the host lacks
    cause: It was built on a newer system.
    fix: Use a static build or one made for this system, or install the library.
    match:
      - "version GLIBC_* not found"
      - "error while loading shared libraries"
  - id: binary-not-started
    rank: cause
    summary: The init system cannot run the service's program
    cause: It is missing, not executable, on a noexec mount, or denied by SELinux.
    fix: Check the unit's ExecStart path with `ls -lZ` and `findmnt -T`.
    match:
      - "Failed at step EXEC"
      - "Failed to locate executable"
    unless:
      - "exec format error"
  - id: tool-missing
    rank: cause
    summary: A program that is needed is not installed
    cause: Minimal images leave out tools such as conntrack, iptables and socat.
    fix: Install the one that the line names.
    match:
      - "[ERROR FileExisting-"
      - "exec: {iptables|conntrack|ipset|mount|nft|apparmor_parser|iptables-save|iptables-restore|socat}: executable file not found"
      - "{make|rsync|curl|kubeadm|kubectl|docker|: go}: command not found"
  - id: selinux-denied
    rank: cause
    summary: SELinux denied an access
    cause: It is enforcing, and a file has the wrong label or no policy allows this.
    fix: Install container-selinux and run restorecon on the path, or set preinstall_selinux_state to permissive.
    match:
      - "avc: denied*permissive=0"
  - id: download-damaged
    rank: cause
    summary: A download is not the file that was expected
    cause: It was cut short, or a proxy answered with a page of its own.
    fix: Delete it, check the URL and the proxy, and fetch it again.
    match:
      - "gzip: stdin: {not in gzip format|unexpected end of file}"
      - "computed checksum did NOT match"
      - "The checksum for * did not match"
  - id: file-missing
    rank: cause
    summary: A daemon cannot find a file that it needs
    cause: A flag or setting names a path that is not on this host, or not mounted into its container.
    fix: Put the file there, or correct the flag that names it.
    general: true
    match:
      - "{open|stat|read} *: no such file or directory"
    unless:
      - ".sock"
      - "dial unix"
  - id: file-denied
    rank: cause
    summary: A daemon may not use a file or folder
    cause: Its owner, mode or SELinux label forbids it, or the file system is read-only.
    fix: Check the path with `ls -ldZ` and `findmnt -T`, against the user that the service runs as.
    general: true
    match:
      - "{open|stat|mkdir|cannot access data directory} *: {permission denied|read-only file system}"
  - id: program-panic
    rank: symptom
    summary: The program crashed
    cause: A panic is a bug, or follows from an error that was logged just before.
    fix: Read the lines above it, and look for the panic's first line in the project's issues.
    match:
      - "panic: runtime error"
      - "fatal error: concurrent map"
    unless:
      - "Observed a panic"
