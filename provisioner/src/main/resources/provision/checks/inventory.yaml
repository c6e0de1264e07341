title: Inventory
checks:
  - id: file-unreadable
    summary: An inventory, variable file or playbook is missing or cannot be read
    cause: The path is wrong, or your user may not read it. A relative path on the command line starts at the current folder.
    fix: Correct the path or the file's permissions.
    unwaivable: always
  - id: file-encoding
    summary: A file is not UTF-8 or UTF-16 text
    cause: An editor saved an accent in a legacy code page, or the file holds a control character or is not text at all.
    fix: Save the file as UTF-8, without the character on the line shown.
    unwaivable: always
  - id: file-too-large
    summary: A file is past a limit of size, nesting or hosts
    cause: That usually means the wrong file or a mistyped range. docs/inventory.md has the limits.
    fix: Check the file's name and the bounds of its host ranges.
    unwaivable: always
  - id: yaml-syntax
    summary: A file is not valid YAML
    cause: Usually a tab, uneven indentation, a missing colon, or an unquoted value that starts with a character special to YAML. The line is not quoted, since it may hold a password.
    fix: Look at the line shown and the one above it. Indent with spaces, and put unusual values in single quotes.
    unwaivable: always
  - id: yaml-duplicate-key
    summary: A key appears twice in one map
    cause: Most YAML readers keep the last one, so the hosts or settings below the first would be lost.
    fix: Keep one, or join their contents under one key.
    unwaivable: always
  - id: ini-syntax
    summary: A line of an INI inventory is malformed or ambiguous
    cause: Usually spaces around = on a host's line, an unclosed quote, a variable outside a vars section, or one that is given two values. The line is not quoted, since it may hold a password.
    fix: Change the line shown as the finding says.
    unwaivable: always
  - id: inventory-format
    summary: The file is not an INI, YAML or JSON inventory
    cause: It is empty, a script, TOML, an inventory plugin's settings, a playbook or another tool's file.
    fix: Convert an Ansible source with ansible-inventory -i FILE --list --yaml, or start from an example in inventories/.
    unwaivable: always
  - id: inventory-structure
    summary: Groups, hosts or variables are not laid out as Ansible expects
    cause: A group takes only hosts, children and vars, and each of those is a map. Wrong indentation, a list of hosts and a malformed range are the usual slips.
    fix: Change the line shown as the finding says.
    unwaivable: always
  - id: inventory-group-cycle
    summary: A group contains itself
    cause: Following children from the group leads back to it, so its members and their variables are not defined.
    fix: Remove one of the children entries in the ring shown.
    unwaivable: always
  - id: inventory-vault
    summary: A file, or a variable that we use, is encrypted with Ansible Vault, and no password was given
    cause: An encrypted file could hold any setting. An encrypted value of another tool's variable needs no password.
    fix: Add --ask-vault-pass or --vault-password-file FILE, or set ANSIBLE_VAULT_PASSWORD_FILE.
    unwaivable: always
  - id: vault-password-wrong
    summary: No Vault password that was given opens a file or a value
    cause: It was encrypted with another password, or its text has been altered since.
    fix: Give the right password. Repeat --vault-password-file or --vault-id if the inventory uses several.
    unwaivable: always
  - id: vault-password-file
    summary: The Vault password file gives no password
    cause: It is missing, unreadable or empty, or it is a program that failed.
    fix: Correct --vault-password-file or ANSIBLE_VAULT_PASSWORD_FILE.
    unwaivable: always
  - id: vault-damaged
    summary: An encrypted file or value is not in Ansible Vault's format 1.1 or 1.2
    cause: Part of it was lost in pasting or merging.
    fix: Restore it from version control, or encrypt it again.
    unwaivable: always
  - id: inventory-template
    summary: A template that we use cannot be evaluated
    cause: It is not valid Jinja, or it uses a filter, test or lookup that is not supported.
    fix: Correct it, or write the value out. If the braces are plain text, tag the value !unsafe.
    unwaivable: always
  - id: template-too-large
    summary: A template or a variable needs too much memory or time
    cause: It is past one of the limits in docs/inventory.md.
    fix: Look for variables that repeat each other, loops within loops, or a mistyped number.
    unwaivable: always
  - id: template-undefined
    summary: A template that we use names a variable or key that is not defined
    cause: The name is mistyped, or it is a fact or a role's default, which only Ansible has.
    fix: Set the variable in the inventory, or add a default filter.
    unwaivable: always
  - id: import-unreadable
    summary: The file cannot be converted into an inventory
    cause: It is no config-default.sh of kube-up.sh, or its hosts are malformed or known only by running it.
    fix: Write the hosts out in a copy of the file, or start from "provision init".
    unwaivable: always
  - id: template-cycle
    summary: A variable that we use is defined by itself
    cause: Its template leads back to it, directly or through other variables.
    fix: Give one of the variables a value of its own.
    unwaivable: always
  - id: limit-no-match
    summary: The --limit pattern selects no host, or names one that does not exist
    cause: Patterns match inventory names and groups, not addresses. An unknown name is refused even in an exclusion, which would otherwise spare nothing.
    fix: Correct the pattern.
    unwaivable: always
  - id: variable-invalid
    summary: A variable has the wrong type or form
    cause: The value is not the port, address, range, version, path, label, taint or flag that the variable takes.
    fix: Change it to the form that the finding names.
    unwaivable: always
  - id: variable-misspelt
    summary: An unknown variable looks like one of ours
    cause: Unknown variables are ignored, because inventories serve other tools too, so a typing error would leave the default in force.
    fix: Rename it, unless it belongs to another tool.
  - id: variable-conflict
    summary: A cluster-wide variable differs between hosts
    cause: Versions, ranges and the like have one value per cluster. Different values are an error. A value that only some nodes have applies to all of them, with a warning.
    fix: Set it once, in the variables of the group all.
    unwaivable: always
  - id: setting-unsupported
    summary: A setting asks for something that would not be delivered
    cause: Ignoring it would give you a different cluster from the one that you described.
    fix: Remove the setting, or choose the value that the finding names.
    unwaivable: for an IPv6 address, flannel's backend or an image build
  - id: ansible-config
    summary: ansible.cfg cannot be read, or is passed over
    cause: A line is neither a section nor a setting, or anyone may write to the current folder.
    fix: Correct the line, or close the folder to others.
    unwaivable: always
  - id: setting-ignored
    summary: Settings ask for things that would not be delivered, and on which no security, data or network depends
    cause: provision does not deliver them, or has no row for a variable that is named like Kubespray's.
    fix: Do what each line says, then remove the variable. `provision explain NAME` prints its row.
  - id: registry-login
    summary: A registry refuses the inventory's login or certificates, or they could not be tried
    cause: A password, a CA or a client certificate in `containerd_registry_auth` is wrong, or your machine cannot reach the registry.
    fix: Correct that entry.
  - id: dns-upstream
    summary: A node cannot connect to the name servers that the inventory gives CoreDNS
    cause: An address is wrong, or a firewall is in the way. Only TCP is tried, which long answers need.
    fix: Correct the addresses, or open the way.
  - id: containerd-config
    summary: containerd refuses its settings, or would ignore some
    cause: A key is misspelt or belongs to another version, a value has the wrong type, or a runtime's program is missing.
    fix: Correct or remove it.
  - id: kubelet-peers
    summary: The kubelet's traffic cannot be confined as `kubelet_systemd_hardening` asks
    cause: That takes systemd with eBPF and cgroup v2, and addresses in place of names.
    fix: Use the host's firewall, or list the addresses in `kubelet_secure_addresses`.
  - id: node-uninitialised
    summary: A node takes no ordinary pods, because no cloud's controller manager has initialised it
    cause: "`cloud_provider: external` taints each new node until then."
    fix: List the cloud's controller manager under `manifests`.
  - id: no-control-plane
    summary: No host is in kube_control_plane
    cause: The group is missing, empty or misspelt, so nothing would run the apiserver.
    fix: Add one or three hosts to kube_control_plane.
    unwaivable: always
  - id: no-workers
    summary: No host is in kube_node
    cause: Control-plane hosts are tainted unless they are in kube_node too, so ordinary pods would stay Pending.
    fix: Add hosts to kube_node. A control-plane host may be in both groups.
  - id: etcd-even-members
    summary: etcd has an even number of members
    cause: A majority must be up, so an even number survives no more failures than the odd number below it, and has one more host that can fail.
    fix: List 1, 3 or 5 hosts in the group etcd.
  - id: group-as-host
    summary: A group is listed as a host
    cause: A name below hosts is a machine to connect to, even when a group has the same name.
    fix: List it below children. If it really is a host, give it an ansible_host.
    unwaivable: always
  - id: group-misspelt
    summary: A group's name is close to one that gives a role
    cause: Other groups give no role, so their hosts are left out of the cluster.
    fix: Rename the group, unless it belongs to another tool.
    unwaivable: always
  - id: node-name
    summary: A host's name is no valid node name, or collides with another
    cause: The node's name is the inventory name in lower case. It takes up to 63 letters, digits, dashes and dots, and must be unique.
    fix: Rename the host, and put its address in ansible_host.
    unwaivable: always
  - id: host-listed-twice
    summary: Two hosts have the same SSH address and port
    cause: They are one machine, on which each host's files would overwrite the other's.
    fix: Correct the address or port. To give a machine two roles, list one name in both groups.
    unwaivable: always
  - id: ip-listed-twice
    summary: Two hosts have the same ip or access_ip
    cause: Usually a copied line, a merge key, or the variable set on a group.
    fix: Give each host its own address, or remove the variable to have it worked out.
    unwaivable: always
  - id: range-overlap
    summary: The pod range and the Service range overlap
    cause: A pod and a Service could get the same address, and traffic would reach the wrong one.
    fix: Give kube_pods_subnet and kube_service_addresses separate ranges.
  - id: range-size
    summary: The pod range or the Service range is too small or too large
    cause: The pod range must have a block for each node, and the controller manager and the apiserver refuse very wide ranges.
    fix: Choose a range of the size that the finding names.
  - id: dns-address
    summary: cluster_dns cannot be a Service's address
    cause: Cluster DNS is a Service, so its address must lie inside the Service range, and be neither an end of it nor the kubernetes Service's.
    fix: Remove cluster_dns to get the default.
  - id: roles-taken
    summary: The inventory has groups with generic names, such as master or workers
    cause: They give a role only where no group with a name of Kubernetes has hosts in it.
    fix: See that the roles which the finding lists are right.
