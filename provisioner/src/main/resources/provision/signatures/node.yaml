title: The kubelet and the container runtime
signatures:
  - id: kubelet-swap
    rank: cause
    summary: The kubelet refuses to run with swap on
    cause: Swap comes back at boot while /etc/fstab lists it.
    fix: Run `swapoff -a` and remove it from /etc/fstab, or set failSwapOn to false in the kubelet's configuration.
    match:
      - "running with swap on is not supported"
      - "[ERROR Swap]"
    unless:
      - "[WARNING"
  - id: cgroup-driver
    rank: cause
    summary: The kubelet and the runtime use different cgroup drivers
    cause: One has systemd and the other cgroupfs.
    fix: Set cgroupDriver to systemd for the kubelet, and SystemdCgroup = true for containerd (native.cgroupdriver=systemd for Docker). Without systemd, use cgroupfs for both. Restart both.
    match:
      - "cgroup driver: * is different from docker cgroup driver"
      - "expected cgroupsPath to be of format"
  - id: cgroup-unfit
    rank: cause
    summary: The host's cgroups do not suit this kubelet
    cause: A controller is off or not delegated, or the version is wrong. From 1.35 the kubelet refuses cgroup v1.
    fix: Boot with systemd.unified_cgroup_hierarchy=1 (on a Raspberry Pi also cgroup_enable=memory). To stay on v1, set failCgroupV1 to false.
    match:
      - "configured to not run on a host using cgroup v1"
      - "Cgroup subsystem not mounted"
      - "missing required cgroups"
      - "has some missing {controllers|paths}"
      - "mountpoint for {cpu|memory} not found"
      - "[ERROR SystemVerification]: cgroups v1"
      - "failed to find memory cgroup"
  - id: kubelet-unconfigured
    rank: cause
    summary: The kubelet's configuration or kubeconfig is not there
    cause: A packaged kubelet restarts like this until kubeadm init or join has written them.
    fix: Run the installer. If it has run, look at why it failed before this step.
    match:
      - "failed to load kubelet config file*no such file"
      - "unable to load bootstrap kubeconfig*no such file"
    cleared:
      - "Started kubelet"
      - "Kubelet version"
  - id: config-invalid
    rank: cause
    summary: A daemon cannot use its configuration file
    cause: The file has a syntax error, or a setting that this version refuses.
    fix: Correct the setting that the line names (for provision's kubelet, in kubelet_config).
    match:
      - "failed to load kubelet config file*failed to decode"
      - "failed to validate kubelet configuration"
      - "failed to {load|unmarshal} TOML"
      - "Corefile:* Error during parsing"
      - "error loading config file * yaml:"
      - "unable to configure the Docker daemon with file"
    unless:
      - "cgroup v1"
  - id: runtime-cri-off
    rank: cause
    summary: The container runtime does not serve the CRI version that is asked for
    cause: Docker's containerd package disables the CRI plugin, and containerd before 1.6 lacks CRI v1.
    fix: Take "cri" out of disabled_plugins in /etc/containerd/config.toml and restart containerd, or upgrade it. Its log says if the plugin failed to load.
    match:
      - "unknown service runtime.v1"
      - "CRI v1 runtime API is not implemented"
      - "failed to load plugin io.containerd.grpc.v1.cri"
  - id: runtime-down
    rank: symptom
    summary: The container runtime does not answer
    cause: It is stopped, or its socket is elsewhere.
    fix: Explain containerd's log (`journalctl -u containerd`, or in /var/log/upstart), and check the runtime endpoint.
    match:
      - "{containerd|crio|cri-dockerd|dockershim}.sock: connect: {no such file|connection refused}"
      - "container runtime is {not running|down}"
      - "Cannot connect to the Docker daemon"
    cleared:
      - "Container runtime initialized"
      - "containerd successfully booted"
      - "just became ready"
  - id: runtime-overlay
    rank: cause
    summary: The runtime cannot mount overlay file systems
    cause: Its folder is itself on overlay, ZFS or XFS without ftype=1, or the module is missing.
    fix: Run `modprobe overlay`, and put /var/lib/containerd on ext4 or XFS with ftype=1.
    match:
      - "failed to mount rootfs component*overlay*{invalid argument|no such device}"
      - "failed to mount*fstype: overlay*{invalid argument|no such device}"
      - "does not support d_type"
  - id: runtime-runc
    rank: cause
    summary: runc or its shim is missing, or too old for the host
    cause: containerd starts every container through them.
    fix: Install a current runc and containerd-shim-runc-v2 in containerd's PATH.
    match:
      - "exec: runc: executable file not found"
      - "binary not installed containerd-shim"
      - "runc: {symbol lookup error|undefined symbol}"
  - id: host-confined
    rank: cause
    summary: The host is a container that lacks a privilege which Kubernetes needs
    cause: "/dev/kmsg is absent, or /proc/sys is read-only."
    fix: Make the container privileged with nesting, link /dev/kmsg to /dev/console, and give kube-proxy --conntrack-max-per-core=0.
    match:
      - "open /dev/kmsg: {no such file|operation not permitted}"
      - "open /proc/sys/*: {read-only file system|permission denied}"
    unless:
      - "ignoring"
      - "running in UserNS"
  - id: image-missing
    rank: cause
    summary: The registry has no such image, or will not show it
    cause: The name, tag or architecture is wrong, or credentials are needed.
    fix: Check the reference with `crictl pull`, and the mirror and pull secret.
    match:
      - "failed to resolve {reference|image}*{: not found|401 Unauthorized|403 Forbidden}"
      - "manifest unknown"
      - "manifest for * not found"
      - "pull access denied"
      - "no match for platform in manifest"
  - id: image-rate-limit
    rank: cause
    summary: The registry limits how much this address may pull
    cause: Anonymous pulls share a quota.
    fix: Log in to the registry, or use a mirror (containerd_registries_mirrors).
    match:
      - "toomanyrequests:"
      - "pull rate limit"
      - "failed to {pull|resolve|copy}*429 Too Many Requests"
  - id: image-registry-unreachable
    rank: cause
    summary: The host cannot reach the image registry
    cause: DNS, a firewall or a missing proxy is in the way. Without the pause image no pod starts.
    fix: Give the runtime a proxy (https_proxy) or a mirror, or import the images (preload_images).
    match:
      - "{failed to pull|failed pulling|failed to resolve reference|image pull failed|Error response from daemon: Get}*{i/o timeout|no such host|connection refused|network is unreachable|TLS handshake timeout|Client.Timeout|server misbehaving|connection reset|connection timed out|request canceled while waiting}"
    unless:
      - ".sock"
  - id: image-pull-failed
    rank: symptom
    summary: An image could not be pulled
    cause: This line does not say why.
    fix: Run `crictl pull IMAGE` on the node, or read the pod's events.
    match:
      - "ImagePullBackOff"
      - "ErrImagePull"
      - "[ERROR ImagePull]"
      - "failed to get sandbox image"
  - id: pause-pull-pending
    rank: lead
    summary: The log ends in a pull of the pause image
    cause: No pod starts without that image, and that includes an apiserver which runs as a pod. The log does not show that the pull ended.
    fix: Check that pull first, by pulling the image by hand on the host. Then read the apiserver's own log.
    last: 2
    match:
      - "{Pulling image|PullImage}*pause"
    unless:
      - "returns image reference"
    needs:
      - "connection refused"
    cleared:
      - "Successfully pulled"
      - "returns image reference"
  - id: node-pressure
    rank: cause
    summary: The node is short of disk or memory, and evicts pods
    cause: A kubelet threshold was crossed. By default that is under 10% of free disk, or 15% for images.
    fix: Free or add what the line names.
    match:
      - "eviction manager: {attempting to reclaim|must evict}"
      - "The node was low on resource"
      - "failed to garbage collect required amount of images"
  - id: node-unregistered
    rank: symptom
    summary: The kubelet's node is not registered
    cause: The kubelet repeats this until the apiserver accepts it.
    fix: Look for "Unable to register node" in the same log, and explain the apiserver's log.
    times: 3
    match:
      - "Error getting node*not found"
      - "] node * not found"
    cleared:
      - "Successfully registered node"
      - "was previously registered"
  - id: node-runtime-stalled
    rank: symptom
    summary: The runtime is too slow to list its containers
    cause: It hangs, or the host is overloaded.
    fix: Run `time crictl ps`, and explain the runtime's log.
    match:
      - "PLEG is not healthy: pleg was last seen"
  - id: container-crash-loop
    rank: symptom
    summary: A container keeps exiting
    cause: The kubelet only restarts it. The reason is in the container's own log.
    fix: Explain `kubectl logs --previous POD`, or `crictl logs ID` if the apiserver is down.
    match:
      - "CrashLoopBackOff"
      - "Back-off restarting failed container"
