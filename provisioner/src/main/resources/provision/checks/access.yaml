title: Access and rotation
checks:
  - id: access-granted
    summary: A kubeconfig was given an identity of its own
    cause: A warning lists the same person's earlier grants, which keep their rights.
    fix: End one with `provision access revoke`.
  - id: access-revoked
    summary: Grants were revoked
    cause: Their bindings are gone, and each apiserver that answers was seen to refuse them.
    fix: None is needed.
  - id: access-unknown
    summary: No grant, role or namespace has that name
    cause: It is mistyped, or the grant has been revoked already.
    fix: See `provision access list`, or create the role or namespace.
    unwaivable: always
  - id: access-file
    summary: A grant's kubeconfig cannot be written
    cause: The folder is missing, or the file is something other than an earlier grant to that person.
    fix: Name another file.
    unwaivable: always
  - id: access-remains
    summary: A revoked kubeconfig keeps some rights
    cause: A binding gives them to every authenticated user, or an authoriser besides RBAC does.
    fix: Narrow that binding, or run `provision rotate ca`.
  - id: access-lost
    summary: Kubeconfigs will stop working
    cause: Their CA is being replaced, or they were granted after the backup that is being restored.
    fix: Operators run `provision kubeconfig`. Others need `provision access grant` again.
  - id: rotation-unfit
    summary: The rotation cannot begin
    cause: The keys are your own, `--limit` leaves hosts out, another rotation has not ended, or the hosts have an earlier release's flags.
    fix: Do what the finding says.
    unwaivable: always
  - id: rotation-restarts
    summary: Workloads must restart during the rotation
    cause: They call the API, and may hold the old CA or token in memory.
    fix: Restart yours when the rotation stops for them.
  - id: rotation-waiting
    summary: The old key stays trusted, since something may still need it
    cause: Pods have not restarted since the new key came into use, or a token Secret has not been issued anew.
    fix: Run the commands in the finding, and then `rotate` again.
  - id: rotation-not-spread
    summary: Kubernetes has not given pods the new CA or new tokens
    cause: No controller manager leads, a policy refuses the ConfigMap, or a kubelet cannot set up a volume.
    fix: Mend that, and run `rotate` again. Both keys stay trusted meanwhile.
  - id: rotation-unproved
    summary: The old key is not seen to be useless
    cause: Something still stores Secrets under it, or publishes the old CA.
    fix: Look for an apiserver outside the inventory, and for a webhook that refuses to update Secrets.
    unwaivable: always
  - id: rotation-unfinished
    summary: A rotation has begun and not ended
    cause: It was killed, is waiting for workloads, or ran with `--keep-old`.
    fix: Run it again.
  - id: rotation-done
    summary: A rotation has ended
    cause: The old key was tried, and refused.
    fix: Take a new backup.
  - id: keys-exposed
    summary: A control-plane host leaves without being wiped
    cause: Its disk holds the CAs, the service-account key and the encryption key.
    fix: Erase the disk, or run `provision rotate` for all three.
