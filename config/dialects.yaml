# How consoles talk. All but the commands and `mob_data` are regular expressions, which are matched
# at the start of a message unless a comment says otherwise. `replies:` on a server or a type overrides any key.
# Editing this file repeats no trial.
vanilla: &vanilla
  # Paper's, then vanilla's with the thread. Fabric and Forge add the logger, and Forge's file the date.
  prefix: '^\[(?:\w+ )?[\d:.]+(?: \w+\]:|\] \[[^\]]+\](?::| \[[^\]]*\]:| \([^)]+\))) (?:System chat: )?'
  ready: 'Done \([\d.,]+s\)! For help'
  # A harmless query that ends each batch: its reply shows that the batch has run.
  marker_command: difficulty
  marker_reply: 'The difficulty is (\w+)'
  game_time: 'The (?:game )?time is (\d+)'
  count_command: 'execute if entity @e[type=minecraft:{mob},{space}]'
  mob_data: '{PersistenceRequired:1b}'  # or hostile mobs would despawn
  entity_count: 'Test passed[.,] [Cc]ount: (\d+)|Test failed'
  block_count: 'Successfully filled (\d+) block|No blocks were filled'
  condition_result: 'Test (?:(passed)|failed)'
  # Folia answers these commands from the owning region, perhaps after the marker.
  acknowledged_commands: '(execute (in \S+ |positioned \S+ \S+ \S+ )*run )*((fill|summon|setblock) |execute (positioned \S+ \S+ \S+ )?if (entity|items block( \S+){4}) \S+$)'
  acknowledgement: 'Successfully filled|No blocks were filled|Summoned new|Changed the block|Could not set the block|Test (passed|failed)'
  # What to type when asked. Leaf asks before it migrates a world, which is always a copy.
  answers:
    "Type 'confirm' to continue with startup world migration": confirm
  # A server can exit with 0 after any of these.
  fatal:
    - Encountered an unexpected exception
    - '(\[\S+\] )?Region #\d+ .*failed to (tick|execute tasks)'
    - '(\[\S+\] )?Uncaught exception in (tick thread|scheduler internals)'
    - This crash report has been saved to
    - Failed to start the minecraft server
    - '\*+ FAILED TO BIND TO PORT'
    - The server has stopped responding!
    - A single server tick took
    - '.*java\.lang\.OutOfMemoryError'
    - You need to agree to the EULA
    - '.*UnsupportedClassVersionError'
    - Minecraft .* requires running the server with Java
    - 'FATAL ERROR: .*out of memory'
  # Found anywhere in a line. The first that fits explains a failure; without one, the innermost exception does.
  causes:
    - '^(Unrecognized (VM )?option|Improperly specified VM option|Missing \+/- setting|Unexpected \+/- setting)'
    - '^Error: VM option|^Invalid (maximum|initial) heap size|^Invalid -Xlog option|^JVMJ9VM007E'
    - Error opening (log|zip) file
    - '^Error: (Unable to access|Invalid or corrupt) jarfile|^Error: could not open'
    - UnsupportedClassVersionError|requires running the server with Java|Unsupported Java detected(?!.*skipped)
    - Unsupported class file major version
    - 'Perhaps a server is already running|Address already in use'
    - ^You need to agree to the EULA
    - '(which is missing|only the wrong version is present|a matching version is present.*)!$'
    - "Mod ID: '[^']+', Requested by"
    - '^(- )?Mod \S+ (requires|is incompatible with) '
    - Found duplicate mods|Duplicate mods?:|is present in multiple files
    - Could not execute entrypoint|has failed to load correctly|Mixin apply for mod \S+ failed
    - ^Could not find or load main class|^Error. Could not find or load main class|^no main manifest attribute
  # A line that says what to do about a failed start.
  remedies:
    - Did you mean
    - 'Error: The unlock option must precede'
    - '- (Install|Replace|Remove) '
    - (Please )?(update|use|install) (your |a newer |to )?Java
  forced: 'Marked .*to be force loaded|No chunks were marked for force loading'
  world_opened: 'Preparing level "(.*)"'
  world_created: No existing world data
  # Spigot's family, once `verbose` is on.
  world_settings: '-+ World Settings For \[(.*)\] -+'
  distance: '((?:View|Simulation) Distance: \d+)'
  stopping: 'Stopping (the )?server'
  world_saved: '.*All dimensions are saved'
  plugin_enabled: '(\[[^\]]*\]+ )?Enabling (?P<name>\S+) v(?P<version>.*?)\*?$'
  plugin_disabled: '(\[[^\]]*\]+ )?Disabling (?P<name>\S+) v(?P<version>.*?)\*?$'
  # In onEnable, and in onLoad on Spigot and on Paper. Only Paper, and only after the first, disables it.
  plugin_threw:
    - 'Error occurred (\(in the plugin loader\) )?while enabling (?P<name>\S+) v.* \(Is it up to date\?\)'
    - '.* initializing (?P<name>\S+) v.* \(Is it up to date\?\)'
    - '(\[[^\]]*\]+ )?Error initializing plugin ''(?P<name>.+)'' in folder '
  plugin_bundled: '(\[\S+\] )?The (?P<name>\S+) plugin will not be loaded as this server bundles'
  # Fabric's, Quilt's, NeoForge's, and from logs/debug.log, Forge's.
  mod_listed:
    - '(-|[| ]*[|\\]--) (?P<name>[a-z][\w-]+) (?P<version>.{1,100})$'
    - '\| +\d+ \|.+?\| (?P<name>[a-z][\w-]+) +\| (?P<version>[^|]+?) +\|'
    - '.+ (?P<version>\S+) \((?P<name>[a-z][\w.]+)\)$'
    - 'Found valid mod file .* with \{(?P<name>[\w.]+)[^}]*\} mods - versions \{(?P<version>[^,}]*)'
  # Found anywhere in a line that names the mod or plugin, most telling first.
  addon_failures:
    - UnknownDependencyException|Unknown/missing dependenc
    - not marked as supporting
    - Ambiguous plugin name|Unsupported API version|does not contain a
    - Error occurred while enabling|Could not load|Error loading plugin|Skipping jar|non-fabric mod
  refused:
    - '.*<--\[HERE\]'
    - Unknown (or incomplete command|command|block type|item|ID|game mode|option|dimension|function)
    - '.*Cannot getEntities asynchronously'
    - I'm sorry, but you do not have permission
    - Incorrect argument for command
    - An unexpected error occurred trying to execute that command
    - An? (player|entity) is required to run this command here
    - Unable to (summon|apply|modify|save)
    - Monsters cannot be summoned in Peaceful
    - Invalid (position|or unknown|name|ID|value|boolean|integer|double|float|long)
    - That (position is|player does not exist)
    - Too many (blocks|chunks) in the specified area
    - No player was found
    - Only (one player|one entity|players)
    - Can't (find|get|give|insert)
    - Block \S+ does not (accept|have)
    - Failed to (place|instantiate|generate jigsaw)
    - There is no (feature|template|structure)
    - The target block is not a block entity
    - Source position .* is not a container

# Under Wrangler, Pumpkin has no console, and its status URL tells when it is ready.
pumpkin:
  <<: *vanilla
  prefix: '^[\d: -]*\[?(INFO|WARN|ERROR)\]? '
  ready: '[^<]*Server is now running\. Connect using port'
  # Its tests give no count, so its mobs are counted once, after the window, by killing them.
  count_command: 'kill @e[type={mob},{space}]'
  mob_data: ''
  entity_count: 'Killed (\d+) entities|No entity was found|(Killed) '
  answers: {}
  fatal:
    - '.*RUST PANIC:'
    - '.*thread .* panicked at'
    - '.*(Fatal uncaught|runtime crashed unexpectedly)'
  causes:
    - ^Wrangler requires at least Node
    - Address already in use
    - '^\S \[ERROR\] '
