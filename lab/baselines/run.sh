# shellcheck shell=bash
# Runs the Ansible baselines, and gathers the files that they and the hand script copy.
# shellcheck disable=SC2154 # lab/bench sets work and artifacts.

# harvest COUNT: lists and keeps what provision has installed, so that the baselines copy the very same.
harvest() {
  local number folder path source
  rm -rf "$work/hosts"
  for number in $(seq "$1"); do
    folder=$work/hosts/node$number
    mkdir -p "$folder/root"
    on "$number" sed -n 's/^file //p' /var/lib/provision/manifest | while read -r path; do
      source=$artifacts/${path##*/}
      [[ $path != /opt/cni/* ]] || source=$artifacts/cni/${path##*/}
      if [[ $path == */bin/* && -f $source ]]; then
        echo "$source $path" >>"$folder/binaries"
      elif [[ $path != /var/lib/provision/* ]]; then
        echo "$path" >>"$folder/files"
      fi
    done
    docker exec --interactive "provision-lab-bench-node$number" tar -c -T - <"$folder/files" 2>/dev/null |
      tar -x -C "$folder/root"
  done
}

# ansible_timed NAME COUNT PROGRAM ARGUMENT...: with pipelining, shared connections and a fork for each host.
ansible_timed() {
  seq -f 'node%g ansible_python_interpreter=/usr/bin/python3' "$2" >"$work/ansible.ini"
  timed "$1" env LC_ALL=C.UTF-8 ANSIBLE_PIPELINING=1 ANSIBLE_FORKS="$2" ANSIBLE_HOME="$work/ansible" \
    ANSIBLE_SSH_ARGS="-F $work/ssh_config" ANSIBLE_TIMEOUT=60 "${@:3}" -i "$work/ansible.ini" </dev/null
}

copy_with_ansible() {
  ansible_timed "$1" "$2" /usr/bin/ansible-playbook "$LAB/baselines/copy.yaml" -e "harvest=$work/hosts"
}

gather_with_ansible() { ansible_timed "$1" "$2" /usr/bin/ansible all -m setup; }

ansible_version() { LC_ALL=C.UTF-8 /usr/bin/ansible --version </dev/null 2>&1 | sed -n 1p; }
