- name: ada
  size: e2-small
  readers: [ada@example.com]
- name: grace
  size: e2-medium
  readers: [grace@example.com, audit@example.com]
