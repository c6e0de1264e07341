# The built-in stages with two of your own, and objects for the finished cluster. docs/playbooks.md has every key.
#   provision up -i hosts.yaml --playbook playbooks/example/site.yaml --dry-run
stages:
  - name: prepare

  - name: logging
    groups: [all]
    steps:
      - name: Cap the journal
        copy:
          dest: /etc/systemd/journald.conf.d/size.conf
          content: |
            [Journal]
            SystemMaxUse=1G
      - service:
          name: systemd-journald
          state: started
          restart_on_change: true
      - template:
          src: motd.j2
          dest: /etc/motd
          mode: "0644"

  - name: binaries
  - name: certs
  - name: etcd
  - name: control-plane

  # On a worker, runtime and node wait for this stage.
  - name: worker-tuning
    groups: [kube_node]
    before: [swap-refused]
    steps:
      - sysctl:
          name: net.ipv4.tcp_keepalive_time
          value: 600
      - name: Make room for local volumes
        command:
          cmd: install -d -m 0750 /srv/volumes
          creates: /srv/volumes
    after:
      - name: volumes are writable
        command: test -w /srv/volumes

  - name: runtime
  - name: node
  - name: network
    after: [node-not-ready]
  - name: dns
  - name: verify

manifests:
  - manifests/
