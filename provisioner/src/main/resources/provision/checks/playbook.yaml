title: Playbook steps and manifests
checks:
  - id: playbook-check
    summary: A command that a playbook lists under before or after did not exit 0.
    cause: The host is not in the state that the playbook's author asked for. The finding has the command's output.
    fix: Run the command as root on the host. If it only needs time, give the check a `wait`.
  - id: step-failed
    summary: A step of a playbook does not fit the host.
    cause: The host lacks the user, group, service or kernel setting that it names, its dest is a folder, or its guard hangs.
    fix: Fix the line that the finding names, or add a step above it that provides what is missing.
    unwaivable: always
  - id: manifest-invalid
    summary: Something that `manifests` names is not a set of Kubernetes objects.
    cause: A document lacks apiVersion, kind or a name, an object is described in two ways, or a Secret's data is not base64.
    fix: Fix the document that starts on the line that the finding names.
    unwaivable: always
  - id: playbook-forgotten
    summary: The hosts were set up with a playbook, and none is given
    cause: Without `--playbook`, its files, checks and manifests would be passed over.
    fix: Add `--playbook`. To stop using it, waive this in one `up`.
