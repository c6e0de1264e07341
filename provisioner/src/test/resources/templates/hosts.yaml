# ansible.json holds what ansible-core made of each variable whose name starts with t_, for the host node1.example.
all:
  vars:
    name1: Alpha
    number: 7
    flag: yes
    nothing:
    blank: ""
    items1: [b, a, c]
    nested: {a: {b: 1}, list: [x, y]}
    people: [{name: ann, admin: true}, {name: bob, admin: false}]
    range1: 10.233.0.0/18
    chain: "{{ name1 }}-{{ number }}"
    broken: "{{ never_set }}"
    braces: !unsafe "{{ name1 }}"
    t_chain: "<{{ chain }}>"
    t_list: "{{ items1 }}"
    t_map: "{{ nested }}"
    t_inside: {key: ["{{ name1 | lower }}", "{{ nested.list }}"]}
    t_unsafe: "{{ braces }} {{ braces | lower }}"
    t_bool_text: "is {{ flag }} {{ not flag }} {{ nothing }}."
    t_list_text: "is {{ items1 }} {{ nested }}"
    t_host: "{{ inventory_hostname }} {{ inventory_hostname_short }}"
    t_groups: "{{ groups['web'] }}"
    t_first: "{{ groups.web[0] }} {{ groups['web'][-1] }} {{ groups['all'] | length }}"
    t_group_names: "{{ group_names }}"
    t_in_group: "{{ 'web' in group_names }}"
    t_not_in: "{{ inventory_hostname not in groups['web'] }}"
    t_hostvars: "{{ hostvars[groups['web'][0]]['label'] }} {{ hostvars['node2'].address }}"
    t_hostvars_default: "{{ hostvars['node2']['absent'] | default(hostvars['node2']['address']) }}"
    t_extract: "{{ groups['web'] | map('extract', hostvars, 'address') | join(',') }}"
    t_default: "{{ absent | default('x') }} {{ absent.a.b | d('y') }} {{ broken | default('z') }} {{ name1 | default(absent) }}"
    t_default_empty: "{{ blank | default('x') }}|{{ blank | default('x', true) }}|{{ nothing | default('x') }}"
    t_default_list: "{{ absent | default([]) + ['a'] }}"
    t_defined: "{{ absent is defined }} {{ nested.a is defined }} {{ nested.z is not defined }} {{ absent is undefined }}"
    t_lazy: "{{ absent if absent is defined else 'no' }} {{ name1 if flag else absent }}"
    t_and: "{{ absent is defined and absent > 3 }}"
    t_or: "{{ blank or name1 }}"
    t_bool: "{{ 'yes' | bool }} {{ 'no' | bool }} {{ flag | bool }}"
    t_int: "{{ '41' | int + 1 }} {{ 'x' | int }} {{ number * 2 }} {{ number // 2 }} {{ number % 4 }} {{ number / 2 }}"
    t_concat: "{{ name1 ~ '-' ~ number }} {{ name1 + 'x' }}"
    t_join: "{{ items1 | sort | join(', ') }} {{ items1 | first }} {{ items1 | last | upper }} {{ items1[1:] | join }}"
    t_ternary: "{{ flag | ternary('on', 'off') }} {{ (number > 9) | ternary('big', 'small') }}"
    t_regex: "{{ 'v1.34.3' | regex_replace('^v(\\d+)\\.(\\d+).*$', '\\2.\\1$') }} {{ 'v1' | regex_replace('^v') }}"
    t_regex_doubled: "{{ 'v1.34.3' | regex_replace('^v(.)', '<\\\\1>') }}"
    t_search: "{{ 'node12' | regex_search('[0-9]+') }} {{ name1 is match('Al') }} {{ name1 is search('x') }}"
    t_methods: "{{ 'a.b.c'.split('.')[1] }} {{ name1.startswith('Al') }} {{ name1.upper() }} {{ '-'.join(items1) }}"
    t_get: "{{ nested.get('z', 'none') }} {{ nested.keys() | list | join(',') }}"
    t_slice: "{{ name1[1:] }} {{ name1[:2] }} {{ name1[0] }}"
    t_replace: "{{ name1 | replace('l', '_') | trim }} {{ '%s:%d' | format(name1, number) }}"
    t_combine: "{{ nested | combine({'a': {'c': 2}}, recursive=True) }}"
    t_select: "{{ people | selectattr('admin') | map(attribute='name') | list }}"
    t_reject: "{{ items1 | reject('equalto', 'a') | map('upper') | list }}"
    t_sets: "{{ (items1 + ['a', 'd']) | unique | list }}"
    t_version: "{{ '1.9.2' is version('1.10', '<') }}"
    t_json: "x{{ nested | to_json }}"
    t_base64: "{{ name1 | b64encode }} {{ 'QWxwaGE=' | b64decode }}"
    t_paths: "{{ '/a/b/c' | basename }} {{ '/a/b/c' | dirname }} {{ inventory_dir | basename }}"
    t_qualified: "{{ name1 | ansible.builtin.regex_replace('A', 'a') }}"
    t_if: "{% if number > 9 %}big{% elif flag %}flag{% else %}small{% endif %}"
    t_loop: "{% for host in groups['web'] %}{{ loop.index }}={{ hostvars[host].address }}{% if not loop.last %},{% endif %}{% endfor %}"
    t_items: "{% for key, value in nested.a.items() %}{{ key }}={{ value }}{% endfor %}"
    t_set: "{% set all = [] %}{% for item in items1 %}{% set _ = all.append(item ~ '!') %}{% endfor %}{{ all }}"
    t_built: "[{% for item in items1 %}'{{ item }}',{% endfor %}]"
    t_block: |
      {% for item in items1 %}
      - {{ item }}
      {% endfor %}
      end
    t_raw: "{% raw %}{{ left }}{% endraw %}{# gone #}"
    t_range: "{{ range(1, 4) | list }}"
    t_env: "{{ lookup('env', 'PROVISION_NEVER_SET') | default('unset', true) }}"
    t_file: "{{ lookup('file', inventory_dir + '/note.txt') }}"
  children:
    web:
      hosts:
        node2: {address: 198.51.100.12, label: "{{ inventory_hostname }}!"}
        node1.example: {address: 198.51.100.11}
