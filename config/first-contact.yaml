# yaml-language-server: $schema=schema.json
# The servers that `make first-contact` tries: each at a current and at an older version.
accept_eula: false  # read https://aka.ms/MinecraftEULA; docs/reference/servers.md says how to agree

servers:
  paper: {type: paper, minecraft: "26.1.2", chunk_threads: 2}
  paper-older: {extends: paper, minecraft: "1.21.4"}
  folia: {type: folia, minecraft: "26.1.2", threads: 2}
  folia-older: {extends: folia, minecraft: "1.21.8"}
  fabric: {type: fabric, minecraft: "26.1.2"}
  fabric-older: {extends: fabric, minecraft: "1.21.4"}
  neoforge: {type: neoforge, minecraft: "26.1.2"}
  neoforge-older: {extends: neoforge, minecraft: "1.21.1"}

experiments:
  - name: first-contact
    kind: load
    servers: [paper, paper-older, folia, folia-older, fabric, fabric-older, neoforge, neoforge-older]
    repeats: 1
    params: {view_distance: 4}
