# All that may appear in a file that is passed on. Whatever fits no entry here is hidden.
# The values in tickbench's own server types, loads and tuning spaces are allowed too.
# In the regular expressions, <n> is a number.

# ---- Text: consoles, replies, kick reasons and the causes of failures ----

# A line stays if one of these is found in it, or any pattern of its server's dialect. Of that line,
# only the pattern's own words stay, with the numbers that it asks for and the `names` below.
lines:
  # Starting and stopping
  - '^Starting minecraft server version <n>$'
  - '^(Starting Minecraft server on|Loading properties|Generating keypair|Default game type)'
  - '^(Preparing spawn area: <n>%|Prepared spawn area in <n> ms|Time elapsed: <n> ms)$'
  - '^(Loaded <n> (recipes|advancements)|Using <n> threads for Netty based IO)$'
  - '^(Saving (worlds|players|chunks for level)|Server shutting down|Closing Server)'
  - 'All (chunks|dimensions) are saved'
  - "^Can't keep up! Is the server overloaded\\? Running <n>ms or <n> ticks behind$"
  - '^(Error occurred during initialization of (VM|boot layer)|Error: Could not create the Java Virtual Machine)'
  - '^(Could not reserve enough space for|Too small maximum heap|Multiple garbage collectors selected)'
  - '^(Dumping heap to|Heap dump file created)'
  - 'OutOfMemoryError: (Java heap space|Metaspace|GC overhead limit exceeded|unable to create native thread)'
  - '^# (A fatal error has been detected by the Java Runtime Environment|Problematic frame| SIG(SEGV|BUS|ILL))'
  # Players
  - ' (joined the game|left the game|logged in with entity id|lost connection: (Disconnected|Timed out)?)'
  - '^death\.(attack|fell)\.\w+ \('
  # Replies
  - '^Done \(.*\)! For help, type "help"|^Successfully filled <n> block\(s\)'
  - '^Summoned new (Villager|Zombie|Cow)?'
  - '^The difficulty (did not change; it is already|has been) set to'
  - '^Gamerule (max_entity_cramming|spawn_mobs|advance_time|advance_weather|\S+) is now set to: (true|false|<n>)$'
  - '^(Teleported|Applied effect|Set the time to|Set \S+ game mode to|Made \S+ a server operator)'
  - '^After a full collection: <n> bytes of heap, <n> of array buffers'
  - '\[Chunky\] Task (started|running|finished|stopped|cancelled) (in|for) (.*Processed: (<n>) chunks)?'
  - 'No OpenCL devices found|Failed to initialize OpenCL|OpenCL codegen for world \S+ (failed|finished)'
  - 'World \S+ (cannot use OpenCL|does not have compiled CL code)'
  - 'Compil(ing|ed) program for \S|Failed to compile program for device'
  # A server's reports of its own speed. spark puts a symbol in brackets before each line.
  - '^(\[.{0,3}\] ?)?TPS from last \d+[smh](, \d+[smh])*:( *\*?<n>,?)*$'
  - '^Server tick times \(avg/min/max\) from last \d+[smh](, \d+[smh])*:(\D{0,8}<n>/<n>/<n>)*$'
  - '^(\[.{0,3}\] ?)?Tick durations \(min/med/95%ile/max ms\) from last \d+[smh](, \d+[smh])*:$'
  - '^The game is (running normally|running|frozen|sprinting)|^No tick sprint in progress'
  - '^The (game )?time is <n>( tick\(s\))?$'
  - 'Target tick rate: <n> per second\.'
  - 'Average time per tick: <n>ms( \(Target: <n>ms\))?'
  - 'Percentiles: P50: <n>ms P95: <n>ms P99: <n>ms[.,] (Sample|sample): <n>$'
  - '^Sprint completed with <n> ticks per second, or <n> ms per tick'
  - '^Overall: (Mean tick time: <n> ms\. Mean TPS: <n>|<n> TPS \(<n> ms/tick\))'
  - '^(Marked (chunk|<n> chunks)|No chunks were marked for force loading)'
  - '^TPS: <n> MSPT: <n>ms'
  - '^Server Health Report|^Highest <n> utilisation regions'
  - '^- (Online Players|Total regions|(Lowest|Median|Highest) Region TPS): <n>$'
  - '^- (Utilisation: <n>% / <n>%|Load rate: <n>, Gen rate: <n>|Min/Median/Max TPS: <n>/<n>/<n>)$'
  - "^- Region around block \\[w:'.*',-?\\d+,-?\\d+,-?\\d+\\]"
  - '^<n>% util at <n> MSPT at <n> TPS'
  - 'Chunks: <n> Players: <n> Entities: <n>$'
  # Ours
  - '^\[<n> lines? not shown\]$'

# A line that starts with one of these keeps that much: a stack frame, or a report's row of decimals.
whole:
  - 'at ([\w.@-]*/){0,2}([\w$]+\.)+[\w$<>]+\((\w+\.(java|kt|scala)(:\d{1,6})?|Native Method|Unknown Source)\)'
  - '\.\.\. \d{1,4} more$'
  - '(\[?[?\x80-\uffff]{0,3}\]? *)((\*?\d{1,3}([^\d/]?\d{3})?[.,]\d\d?)(/|[,;] +|$)){2,12}$'
exception: '(?<![\w./@:-])(?:(?:[a-z][a-z0-9_]*\.)+[A-Z][\w$]*(?:Exception|Error)|(?:Type|Range|Reference|Syntax)Error)\b'

# Within a line that stays. The names and versions of its server's mods and plugins are added.
names:
  - '(?:g\d+b|explorer|watcher)\d+|stays|approaches|editor|witness'  # our bots
  - 'Caused by|Exception in thread|Peaceful|Easy|Normal|Hard|peaceful|easy|normal|hard'
  - 'minecraft:(?:overworld|the_nether|the_end)|minecraft|fabricloader|quilt_loader|neoforge|forge'
  - 'death\.(?:attack|fell)\.[a-zA-Z_]+|multiplayer\.disconnect\.[a-z_]+|disconnect\.(?:timeout|spam)'
  - 'commit [0-9a-f]{7}'
  - '(?<=\bv)\d{1,3}(?:\.\d{1,3}){1,2}'
  - '(?:console|bots)\.log|commands\.jsonl|(?:samples|trace|pauses|warmup|status)\.csv|trace\.jfr'
  - '(?:attempt|contents|chunkgen|stacks|holders|censuses)\.json|jvm\.properties|histogram\.txt|profile\.cpuprofile'

# A stored message of ours is cut after each of these, since what follows may be a quotation.
before_quotations: '(?:The cause|Its last line|could not (?:start|join)|crashed|which is invalid|kicked|but it says|does not build): |without mods or plugins, '
# Our own sentences, in every release's wording. They are read as `lines` are.
messages:
  - 'the server (crashed|could not start|failed|hung):|The cause:|Its last line:'
  - 'the server (was killed by signal <n>|exited with code <n>)( as it (started|stopped)| unasked)?'
  - '(the server|it) was not ready within <n> s|the sandbox did not start'
  - 'could not be set up: without mods or plugins,| has no .* in .*Did you mean'
  - "expected '.*' within <n> s of '.*', but saw( nothing)?"
  - "no exit <n> s after 'stop'|no checkpoint <n> s after the bots had left; its phase is"
  - "when the '(start|restart|prepare|join|place|build|populate|warm-up|window|generate|stop|.*)' phase reached its limit"
  - '<n> of <n> bots had not( joined| arrived)?|the server had not run its commands|jcmd had not answered'
  - 'If it turns every plain client away, set .client: none.'
  - 'bot \S+ (could not join:|left,)|^as ordered$|kicked:|connection closed|error: cannot connect'
  - '^(Timed out|Server closed|The server is full|Flying is not enabled on this server|Kicked for spamming)'
  - '^(You are not white-?listed on this server|You are banned from this server|Outdated (client|server))'
  - "the bots exited with code -?<n>|the bots' machine did not answer within <n> s"
  - "ssh (could not reach|lost|.*) the bots' machine"
  - 'its world comes from \S+, which (has left none|is invalid:)'
  - 'the attempt was interrupted|is missing or damaged, so the next run measures this trial again'
  - 'its evidence (is damaged|cannot be read):| is (missing|damaged|cut short)|\(and <n> more\)'
  - 'has <n> bytes, where the attempt left <n>|has changed since the attempt ended'
  - "it ends (within a line|before the attempt's last phase does)|it has fewer replies than"
  - "today's method cannot judge its evidence|its kind is not installed here, and has left no figures for it"
  - 'the sandbox shut out .*\((a connection|a file| and )+\)|which may cost more or less on your live server'
  - "A trial is shut in|the sandbox's relay ended"
  - 'a plugin or mod could change your real files and databases, and this system cannot shut it in'
  - 'it was pinned to <n> cores, but kept <n> busy|its figure .* is (nan|-?inf)'
  - 'it was disturbed: the (clock stepped by -?<n> s, or the machine slept|machine or tickbench stood still for <n> s)'
  - 'the machine was slow: a core ran at <n>% of its speed in other repeats'
  - '(its partner \S+|commit .*) does not build'
  - 'A fault in (tickbench|the kind \S+), and not in the trial, stopped it from|(Mend|Please report) it\. All evidence is kept'
  - 'The disk.* is full\. Free some space and run again: finished trials are kept'
  - '<n> chunks need about <n> GiB of disk, and <n> GiB are free'
  - 'the container was killed(, probably)? by the( memory limit)?|the server is ready, but cannot be reached'
  - 'expected (the server|Pumpkin) on \S+, but it (listens on|says:)'
  - 'port <n> is in use: stop what listens there|found no free port|Build it first'
  - 'the status at \S+( has no field| should be a count)?'
  - 'has changed since this run started\. Stop the server that uses it, or use a backup, and run again'
  - "'without' names '.*', which the server does not have"
  - 'Permission denied|No such file or directory|Connection refused|Network is unreachable|Read-only file system'
  - '(mvn|npm|gradlew|git|java|\S+) exited with -?<n>|The end of |it called sys\.exit| could not be built|it has not run|Delete it to measure again'
  - 'holds no samples|has no samples on the tick threads|needs a JDK|shows no work: the tick threads were idle in every sample'
  - 'CuPy (is not installed; with an NVIDIA GPU, install the gpu extra|cannot be loaded|finds no usable NVIDIA GPU)'

# ---- Settings ----

# Whole JVM flags. Any other keeps its name, if that looks like a `key`, and a value of true or false.
flags:
  - '-XX:[+-][A-Z][A-Za-z0-9]{2,50}'
  - '(-XX:[A-Z][A-Za-z0-9]{2,50}=|-X(mx|ms|mn|ss))-?\d{1,12}(\.\d{1,4})?[kKmMgGtT]?'
  - '-XX:ShenandoahGC(Mode|Heuristics)=(satb|iu|generational|passive|adaptive|static|compact|aggressive)'
  - '-X(int|comp|batch|noclassgc|share:(on|off|auto)|log:gc\*?)|-server|-(ea|da)|--enable-preview'
  - '--add-modules=jdk\.incubator\.vector|--enable-native-access=ALL-UNNAMED'
  - '--add-(opens|exports)=java\.\w+/(java|jdk|sun)[a-z.]+=ALL-UNNAMED'
  - '-D(minestom|tickbench|[Pp]aper|[Ff]olia|[Ll]eaf|c2me|chunky|io\.netty|jdk|java\.util\.concurrent|graal)\.[\w.-]+=-?\d{1,7}(\.\d{1,4})?'
  - '-D(file|stdout|stderr)\.encoding=UTF-?8|-Duser\.(language=en|country=US)'
  - '--max-(old|semi)-space-size=\d{1,7}|-jar'

# Each dotted part of a key. A key that holds a player's name or a token seldom looks like this.
key: '(?=.{1,60}$)_?[a-z]{1,20}\d?[a-z]{0,10}\d?([_-][a-z]{1,20}|[A-Z][a-z]{1,20})*'

# The keys that are about performance, by file. They may show a number or one of the `values`.
# Any key may show true or false.
settings:
  '.*':
    - '(.*[._-])?(threads|thread-count|parallelism|(view|simulation)[-_]distance|compression[-_](level|threshold))'
  'server\.properties':
    - 'difficulty|gamemode|level-type|max-(players|tick-time|world-size|chained-neighbor-updates)'
    - 'entity-broadcast-range-percentage|region-file-compression|pause-when-empty-seconds'
    - 'player-idle-timeout|rate-limit|spawn-protection|(op|function)-permission-level'
  'bukkit\.yml':
    - '(spawn-limits|chunk-gc|ticks-per)\..*|settings\.connection-throttle'
  'spigot\.yml':
    - 'world-settings\.[^.]+\.(?!seed).*'
    - 'settings\.(timeout-time|user-cache-size|moved-(too-quickly-multiplier|wrongly-threshold))'
  '(.*/)?paper-(global|world|world-defaults)\.yml':
    - '(chunk-loading-\w+|chunk-system|threaded-regions|packet-limiter|player-auto-save|watchdog)\..*'
    - '(anticheat|chunks|collisions|entities|environment|hopper|maps|misc|tick-rates)\..*'
  '(.*/)?(purpur|pufferfish|shreddedpaper|leaf-global|gale-[\w-]+)\.yml|config/c2me\.toml|pumpkin\.toml':
    - '.*([Pp]arallelism|interval|radius|range|distance|rate|ticks?|freq|size|limit)'
values: >-
  -?\d{1,9}(\.\d{1,6})?[smhd]?|(?i:default|disabled|vanilla|eigencraft|alternate_current|deflate|lz4|none
  |peaceful|easy|normal|hard|survival|creative|adventure|spectator|(minecraft\\?:)?(normal|flat|amplified|large_biomes))
# What tickbench itself writes in place of a value.
stand_ins: [keep, not shown, by the trial, into your folder, into the copy, unused, world, 127.0.0.1]

# A command stays if it is one of these, with its numbers, the pieces below, and the words that
# tickbench's own loads use. `say` and a plugin's commands are not among them.
commands: >-
  execute|fill|setblock|summon|kill|tp|teleport|gamerule|time|weather|difficulty|gamemode|effect|give|op
  |forceload|place|tick|tps|mspt|chunky|heap
command_pieces: >-
  "minecraft:[a-z_]+"|minecraft:[a-z_]+|@[aeprsn]|(?<=summon )[a-z_]+|(?<=type=)[a-z_]+|(?<=gamerule )[a-zA-Z_]+
  |in|as|at|unless|distance|limit|sort|nearest|random|x|y|z|air|glass|lava|tnt|keep|outline|destroy|add|remove
  |query|gametime|sprint|stop|start|world|center|radius|shape|square|quiet|collect|snapshot|template|structure|day|night|clear
  |rain|thunder|creative|spectator|NoAI|NoGravity|Invulnerable|Silent|Motion|Rotation|Tags|Count|mob|space

# A path keeps no folder, and its last part only with one of these endings.
file_endings: [.jar, .diff, .patch, .mrpack, .nbt]
# The official images of the JVM and of Node.
images: '(eclipse-temurin|amazoncorretto|ibm-semeru-runtimes|sapmachine|node):[\w.-]{1,40}'
# An address stays only if it is at one of these, with no login and no query.
makers: '(([a-z-]+\.)?(papermc\.io|mojang\.com|fabricmc\.net|quiltmc\.org|neoforged\.net|minecraftforge\.net|modrinth\.com|purpurmc\.org|leafmc\.one|multipaper\.io|canvasmc\.io)/|github\.com/(PaperMC|PurpurMC|Minestom|PrismarineJS)/)'

# ---- Stored models ----

# The rule for each field, which also holds for all within it. Numbers, true and false stay. Text in
# a field that is not listed is hidden. `kept` has names, digests, patterns and words written to be shown.
fields:
  server:
    kept: [name, of, extends, type, minecraft, build, sha256, revision, commit, without, heap, memory, cpus,
           title, digest, version, file_name, checksum, why, game, caveat, tick_method, task_method, tick_threads,
           main_thread, reported, replies, key, file, project, loader, chunky_world, capacity, ticks, patched_as]
    flag: [jvm, flags, flag, arguments, command, compile]
    command: [prepare, survival, report_commands, marker_command, count_command, answers]
    path: [jar, world, from, folder, modpack, binary, checkout, java, home, report, patches, write]
    address: [url, base, git]
    addon: [mods, plugins]
  params:
    kept: [name, counts, digest, minecraft, mob, keep, spaces, good, bad, first, last, of]
    command: [setup_commands, repeat_commands, build, populate, upkeep, command, setup, trigger]
    condition: [ready, condition]
    path: [structure, datapack]
    load: [load]
  identity:
    kept: [minecraft, heap, host, jar, mods and plugins, protocol, world, from, modpack, without, programs,
           binary, checkout, source, patches, its own JDK, world_from, docker.memory, its type's tick_method]
    flag: [jvm, command, flag, its type's flags, its type's arguments, its type's command, compile]
    command: [its type's prepare, its type's survival, its type's report_commands]
  stacks:
    kept: [names, owners, unit, stacks]
  censuses:
    kept: [occasion, failure, holder, field, addon, pattern]
  evidence:
    kept: [addons, moved_keys, owners, distances, event, label, what, purpose, sender, bot]
    command: [commands]
    line: [replies, messages, mods_logged, text]
    message: [reason, damage]
