# Copies the binaries and small files that provision installs. It starts nothing, and checks nothing else.
- hosts: all
  gather_facts: false
  vars:
    folder: "{{ harvest }}/{{ inventory_hostname }}"
  tasks:
    - name: Copy the binaries
      ansible.builtin.copy:
        src: "{{ item.rsplit(' ', 1)[0] }}"
        dest: "{{ item.rsplit(' ', 1)[1] | dirname }}/"
        mode: "755"
      loop: "{{ lookup('file', folder ~ '/binaries').splitlines() }}"
    - name: Copy the small files
      ansible.builtin.copy:
        src: "{{ folder }}/root{{ item }}"
        dest: "{{ item | dirname }}/"
        mode: preserve
      loop: "{{ lookup('file', folder ~ '/files').splitlines() }}"
