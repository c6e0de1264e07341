title: SSH, sudo and Ansible
signatures:
  - id: ssh-auth-method
    rank: cause
    summary: sshd does not offer the way of logging in that the client tried
    cause: The server lists the methods that it allows. Where password is not among them, no password can work.
    fix: Log in with a key (ansible_ssh_private_key_file), or set "PasswordAuthentication yes" in sshd_config and reload sshd.
    match:
      - "Bad authentication type"
      - "BadAuthenticationType"
      - "No supported authentication methods available"
  - id: ssh-host-key-changed
    rank: cause
    summary: The host's SSH key differs from the recorded one
    cause: Usually the machine was rebuilt at the same address. It could also be another machine, or an interception.
    fix: Compare the fingerprint on the host's console. If it is right, run `ssh-keygen -R HOST` and connect again.
    match:
      - "host key mismatch for"
      - "REMOTE HOST IDENTIFICATION HAS CHANGED"
      - "Host key for * has changed"
      - "Host key for server * does not match"
      - "knownhosts: key mismatch"
      - "Offending {ECDSA|RSA|ED25519} key in"
  - id: ssh-host-key-revoked
    rank: cause
    summary: The host's SSH key is marked as revoked
    cause: A @revoked line or RevokedHostKeys lists this key.
    fix: Give the host new keys, and record those.
    match:
      - "REVOKED HOST KEY DETECTED"
      - "host key for * was revoked"
      - "Host key * revoked by file"
  - id: ssh-host-key-unknown
    rank: cause
    summary: The host's SSH key has not been accepted yet
    cause: This is a first connection, and nobody could be asked to confirm the key.
    fix: Connect once with ssh and compare the fingerprint, or give provision --accept-new-host-keys.
    match:
      - "host key is known for * strict checking"
      - "Host Key checking is enabled and sshpass does not support this"
      - "knownhosts: key is unknown"
      - "Server * not found in known_hosts"
  - id: ssh-host-key-refused
    rank: lead
    summary: ssh did not accept the host's key
    cause: This line alone does not say whether the key is new or has changed.
    fix: Connect with plain ssh, which says which. After a rebuild, check the fingerprint and run `ssh-keygen -R HOST`.
    match:
      - "Host key verification failed"
  - id: ssh-key-rejected
    rank: cause
    summary: sshd accepts no passwords, and took none of the keys offered
    cause: The user is wrong, the key is not in its authorized_keys, or only a password was given (ssh-auth-method).
    fix: Check ansible_user and ansible_ssh_private_key_file. To use a password, set "PasswordAuthentication yes" in sshd_config.
    match:
      - "Permission denied ({publickey|gssapi}"
      - "unable to authenticate, attempted methods [none publickey]"
    unless:
      - "Permission denied (*{password|keyboard-interactive}*)"
      - "git@"
  - id: ssh-login-refused
    rank: cause
    summary: sshd accepted none of the credentials offered
    cause: It allows passwords. The log does not show whether the user, the key or the password is wrong.
    fix: Try `ssh -v USER@HOST`. Set ansible_user with a key or a password; sshd refuses root's password by default.
    match:
      - "Permission denied (*{password|keyboard-interactive}"
      - "Failed to authenticate: Authentication failed"
      - "msg: Authentication failed."
  - id: ssh-password-rejected
    rank: cause
    summary: sshd refused the password
    cause: The password or the user is wrong, or PermitRootLogin forbids a password for root.
    fix: Correct ansible_user and ansible_password, or log in with a key.
    match:
      - "Invalid/incorrect {|username/}password"
      - "Permission denied, please try again"
    cleared:
      - "Last login:"
      - "Authenticated to"
  - id: ssh-password-expired
    rank: cause
    summary: The login's password has expired
    cause: The host wants a new password before it runs any command.
    fix: Log in once by hand and change it.
    match:
      - "Your password has expired"
      - "Password change required but no TTY"
      - "You are required to change your password immediately"
  - id: ssh-too-many-keys
    rank: cause
    summary: sshd hung up after too many keys were tried
    cause: An agent offers every key that it holds, and sshd allows six tries.
    fix: Name the right key, and set IdentitiesOnly=yes.
    match:
      - "Too many authentication failures"
  - id: ssh-key-file
    rank: cause
    summary: The private key file cannot be used
    cause: It is missing, damaged, a public key, or readable by others.
    fix: Correct the path, and run `chmod 600` on the private key.
    match:
      - "UNPROTECTED PRIVATE KEY FILE"
      - "Load key *: {invalid format|bad permissions|error in libcrypto|Permission denied}"
      - "no such identity:"
      - "Identity file * not accessible"
    cleared:
      - "Authenticated to"
  - id: ssh-key-passphrase
    rank: cause
    summary: The private key is encrypted, and was not unlocked
    cause: The passphrase was wrong, or nobody could be asked for it.
    fix: Load the key with ssh-add.
    match:
      - "incorrect passphrase supplied"
      - "private key file is encrypted"
      - "this private key is passphrase protected"
  - id: ssh-algorithm
    rank: cause
    summary: The SSH client and server have no algorithm in common
    cause: One of them is much older, or is restricted by a crypto policy.
    fix: Update the older side, or allow one of the algorithms that the server offers for this host only.
    match:
      - "no matching {host key type|key exchange method|cipher|MAC} found"
      - "no mutual signature {algorithm|supported}"
      - "Incompatible ssh {peer|server}"
    cleared:
      - "Authenticated to"
  - id: ssh-name-unresolved
    rank: cause
    summary: The host's name does not resolve
    cause: It is in neither DNS nor /etc/hosts on the machine that connects.
    fix: Correct the name, or set ansible_host to the address.
    match:
      - "Could not resolve hostname"
      - "UNREACHABLE!*{Name or service not known|nodename nor servname}"
  - id: ssh-refused
    rank: cause
    summary: Nothing accepts connections on the SSH port
    cause: sshd is not running or listens on another port, or a firewall rejects the connection.
    fix: Start sshd, or correct ansible_host and ansible_port.
    match:
      - "connect to host * port *: Connection refused"
      - "Unable to connect to port * on"
      - ":22: connect: connection refused"
  - id: ssh-timeout
    rank: cause
    summary: The host does not answer on the SSH port
    cause: It is off or overloaded, the address is wrong, or a firewall drops the packets.
    fix: Check the address, the firewall or security group, and whether a bastion is needed.
    match:
      - "connect to host * port *: {Connection|Operation} timed out"
      - "timed out during banner exchange"
      - ":22: i/o timeout"
      - "UNREACHABLE!*msg: timed out"
  - id: ssh-unreachable
    rank: cause
    summary: There is no route to the host
    cause: It is off, or on a network that this machine does not reach.
    fix: Check the address, the VPN and the routes.
    match:
      - "connect to host * port *: {No route to host|Network is unreachable|Host is down}"
      - ":22: connect: no route to host"
  - id: ssh-closed
    rank: cause
    summary: The server closed the connection before SSH began
    cause: MaxStartups, fail2ban or hosts.deny turned it away, a jump host failed, or the port is not sshd's.
    fix: Read sshd's log on the host, and try fewer connections at once.
    match:
      - "{kex|ssh}_exchange_identification: {Connection closed|read: Connection reset}"
      - "Error reading SSH protocol banner"
    unless:
      - "sshd["
  - id: sshpass-missing
    rank: cause
    summary: Ansible needs sshpass to log in with a password
    cause: It is not installed on the machine that runs Ansible.
    fix: Install sshpass there, or log in with a key.
    match:
      - "you must install the sshpass program"
  - id: sudo-password-missing
    rank: cause
    summary: sudo wants a password, and none was given
    cause: The user has no NOPASSWD rule.
    fix: Add -K, or set ansible_become_password.
    match:
      - "Missing {sudo|become} password"
      - "sudo: a password is required"
      - "sudo: no tty present and no askpass"
      - "sudo: a terminal is required to read the password"
  - id: sudo-password-wrong
    rank: cause
    summary: sudo refused the password
    cause: It wants the login user's own password, not root's.
    fix: Correct ansible_become_password, or type it with -K.
    match:
      - "Incorrect {sudo|become} password"
      - "sudo: * incorrect password attempt"
  - id: sudo-not-allowed
    rank: cause
    summary: The user may not use sudo
    cause: No rule in sudoers allows this user the command.
    fix: Add the user to the sudo or wheel group, or log in as another.
    match:
      - "is not in the sudoers file"
      - "user NOT in sudoers"
      - "Sorry, user * {is not allowed to execute|may not run sudo}"
  - id: sudo-missing
    rank: cause
    summary: sudo is not installed
    cause: Minimal images leave it out.
    fix: Install sudo, or log in as root.
    match:
      - "sudo: {command |}not found"
  - id: sudo-requiretty
    rank: cause
    summary: sudo refuses to run without a terminal
    cause: sudoers has "Defaults requiretty".
    fix: Add "Defaults:USER !requiretty" to sudoers, or turn Ansible's pipelining off.
    match:
      - "you must have a tty to run sudo"
  - id: sudo-prompt-timeout
    rank: lead
    summary: sudo did not answer in time
    cause: Often the host cannot resolve its own name, or waits for a directory server.
    fix: Run `time sudo true` there, and put the host's name in its /etc/hosts.
    match:
      - "waiting for privilege escalation prompt"
  - id: ansible-python
    rank: cause
    summary: Ansible finds no usable Python on the host
    cause: Its modules run in the host's Python, which is missing, elsewhere or too old.
    fix: Install python3, and set ansible_python_interpreter to it.
    match:
      - "/python{|2|3}: {not found|No such file or directory|command not found}"
      - "you probably need to set the interpreter"
      - "future feature annotations is not defined"
  - id: ansible-undefined
    rank: cause
    summary: A playbook uses a variable that is not set
    cause: The inventory lacks a variable or group, or facts were not gathered from a host.
    fix: Set the variable that the line names, check the group names, and try without --limit.
    match:
      - "AnsibleUndefinedVariable"
      - "includes an option with an undefined variable"
  - id: ansible-inventory
    rank: cause
    summary: Ansible could not read the inventory
    cause: The path given to -i is wrong, or the file has a syntax error.
    fix: Run `ansible-inventory -i FILE --list`, and correct what it reports.
    match:
      - "Unable to parse * as an inventory source"
  - id: package-lock
    rank: cause
    summary: Another process holds the package manager's lock
    cause: On a fresh host it is usually unattended-upgrades or cloud-init.
    fix: Wait until it ends, then run again. Do not delete the lock.
    match:
      - "Could not get lock /var/{lib|cache}/"
      - "Unable to acquire the dpkg frontend lock"
      - "Failed to lock apt for exclusive operation"
    cleared:
      - "Setting up"
  - id: package-repository
    rank: cause
    summary: A package repository is gone, or its key is not trusted
    cause: Old guides name Kubernetes repositories that have been shut down, and signing keys expire.
    fix: Replace the repository and its key with those in the current installation guide.
    match:
      - "does not have a Release file"
      - "NO_PUBKEY"
      - "EXPKEYSIG"
      - "Failed to download metadata for repo"
