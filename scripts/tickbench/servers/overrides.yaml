# Why tickbench writes over a setting in its copy of a server folder. The summary lists each one.

# Keys that are put back only where the user has set them. `*` is any name, and `unless` is a
# regular expression for the values that do no harm.
resets:
  - file: bukkit.yml
    keys: [settings.world-container]
    to: .
    unless: '\.?/?'
    why: its worlds are copied into the trial's own folder
  - file: bukkit.yml
    keys: [settings.update-folder]
    to: update
    unless: &inside '(?![/\\]|.*(:|\.\.)).*'
    why: &outside it lies outside the trial's own folder
  - file: bukkit.yml
    keys: [settings.permissions-file]
    to: permissions.yml
    unless: *inside
    why: *outside
  - file: spigot.yml
    keys: [world-settings.*.view-distance, world-settings.*.simulation-distance]
    to: default
    unless: default|-1
    why: it would override the experiment's distance
  - file: config/paper-global.yml
    keys: [proxies.proxy-protocol]
    to: false
    unless: "False"
    why: &direct bots join directly, with no proxy
  - file: plugins/bStats/config.yml
    keys: [enabled]
    to: false
    unless: "False"
    why: a trial is no server to be counted

# For the keys of server.properties, and those under a type's `files`.
reasons:
  the experiment sets it: [difficulty, level-seed, max-players, simulation-distance, view-distance]
  the world is a copy in the trial's own folder: [level-name]
  only this machine may reach a trial:
    - server-ip
    - server-port
    - enable-query
    - enable-rcon
    - management-server-enabled
  the file is kept as evidence, so secrets are removed:
    - rcon.password
    - management-server-secret
    - management-server-tls-keystore-password
  bots have no accounts: [online-mode, enforce-secure-profile, white-list, enforce-whitelist]
  *direct : [settings.bungeecord, proxies.velocity.enabled]
  bots would be kicked or held back:
    - allow-flight
    - player-idle-timeout
    - rate-limit
    - resource-pack
    - settings.connection-throttle
    - settings.moved-too-quickly-multiplier
    - settings.moved-wrongly-threshold
    - packet-limiter.all-packets.max-packet-rate
  bots build and give commands:
    - gamemode
    - op-permission-level
    - spawn-protection
    - broadcast-console-to-ops
  an overloaded or empty server must keep ticking:
    - max-tick-time
    - pause-when-empty-seconds
    - settings.timeout-time
    - settings.restart-on-crash
  its background profiler is a cost that other servers do not pay: [spark.enabled]
  the distances in effect are read from what it prints: [world-settings.default.verbose]
  tick times are read through it: [enable-jmx-monitoring]
