package tickbench.host.text;

import java.util.List;

/** The translation keys and English wording that clients and console readers expect of a 26.1 server. */
public enum Phrase {
    // Syntax
    UNKNOWN_COMMAND("command.unknown.command", "Unknown or incomplete command. See below for error"),
    INCORRECT_ARGUMENT("command.unknown.argument", "Incorrect argument for command"),
    HERE("command.context.here", "<--[HERE]"),
    INVALID_BOOLEAN("parsing.bool.invalid", "Invalid boolean: expected 'true' or 'false' but found '%s'"),
    INVALID_DOUBLE("parsing.double.invalid", "Invalid double '%s'"),
    INVALID_INTEGER("parsing.int.invalid", "Invalid integer '%s'"),
    INTEGER_TOO_LOW("argument.integer.low", "Integer must not be less than %s: found %s"),
    UNKNOWN_ELEMENT("argument.resource.not_found", "Can't find element '%s' of type '%s'"),

    // Selectors
    INVALID_NAME("argument.entity.invalid", "Invalid name or UUID"),
    UNKNOWN_SELECTOR("argument.entity.selector.unknown", "Unknown selector type '%s'"),
    UNKNOWN_OPTION("argument.entity.options.unknown", "Unknown option '%s'"),
    INAPPLICABLE_OPTION("argument.entity.options.inapplicable", "Option '%s' isn't applicable here"),
    OPTION_WITHOUT_VALUE("argument.entity.options.valueless", "Expected value for option '%s'"),
    INVALID_ENTITY_TYPE("argument.entity.options.type.invalid", "Invalid or unknown entity type '%s'"),
    LIMIT_TOO_SMALL("argument.entity.options.limit.toosmall", "Limit must be at least 1"),
    NEGATIVE_DISTANCE("argument.entity.options.distance.negative", "Distance cannot be negative"),
    EMPTY_RANGE("argument.range.empty", "Expected value or range of values"),
    SWAPPED_RANGE("argument.range.swapped", "Min cannot be bigger than max"),
    ONLY_PLAYERS("argument.player.entities",
            "Only players may be affected by this command, but the provided selector includes entities"),
    NO_ENTITY("argument.entity.notfound.entity", "No entity was found"),
    NO_PLAYER("argument.entity.notfound.player", "No player was found"),
    TEST_PASSED("commands.execute.conditional.pass_count", "Test passed. Count: %s"),
    TEST_FAILED("commands.execute.conditional.fail", "Test failed"),

    // Blocks
    UNKNOWN_BLOCK("argument.block.id.invalid", "Unknown block type '%s'"),
    UNKNOWN_PROPERTY("argument.block.property.unknown", "Block %s does not have property '%s'"),
    INVALID_PROPERTY("argument.block.property.invalid", "Block %s does not accept '%s' for %s property"),
    UNKNOWN_DIMENSION("argument.dimension.invalid", "Unknown dimension '%s'"),
    NOT_LOADED("argument.pos.unloaded", "That position is not loaded"),
    OUT_OF_WORLD("argument.pos.outofworld", "That position is out of this world!"),
    BLOCK_SET("commands.setblock.success", "Changed the block at %s, %s, %s"),
    BLOCK_UNCHANGED("commands.setblock.failed", "Could not set the block"),
    FILLED("commands.fill.success", "Successfully filled %s block(s)"),
    NOTHING_FILLED("commands.fill.failed", "No blocks were filled"),
    TOO_MANY_BLOCKS("commands.fill.toobig", "Too many blocks in the specified area (maximum %s, but specified %s)"),
    FORCED_ONE("commands.forceload.added.single", "Marked chunk %s in %s to be force loaded"),
    FORCED_MANY("commands.forceload.added.multiple", "Marked %s chunks in %s from %s to %s to be force loaded"),
    NOTHING_FORCED("commands.forceload.added.failure", "No chunks were marked for force loading"),
    TOO_MANY_CHUNKS("commands.forceload.toobig",
            "Too many chunks in the specified area (maximum %s, but specified %s)"),

    // Items
    UNKNOWN_ITEM("argument.item.id.invalid", "Unknown item '%s'"),
    GAVE("commands.give.success.single", "Gave %s [%s] to %s"),
    NO_CONTAINER("commands.item.source.not_a_container", "Source position %s, %s, %s is not a container"),

    // Entities
    SUMMONED("commands.summon.success", "Summoned new %s"),
    CANNOT_SUMMON("commands.summon.failed", "Unable to summon entity"),
    NO_MONSTERS_IN_PEACEFUL("commands.summon.failed.peaceful", "Monsters cannot be summoned in Peaceful difficulty"),
    INVALID_SUMMON_POSITION("commands.summon.invalidPosition", "Invalid position for summon"),
    TELEPORTED_ONE("commands.teleport.success.location.single", "Teleported %s to %s, %s, %s"),
    TELEPORTED_MANY("commands.teleport.success.location.multiple", "Teleported %s entities to %s, %s, %s"),
    INVALID_TELEPORT_POSITION("commands.teleport.invalidPosition", "Invalid position for teleport"),
    KILLED_ONE("commands.kill.success.single", "Killed %s"),
    KILLED_MANY("commands.kill.success.multiple", "Killed %s entities"),

    // Players
    JOINED("multiplayer.player.joined", "%s joined the game"),
    LEFT("multiplayer.player.left", "%s left the game"),
    PLAYER_KILLED("death.attack.genericKill", "%1$s was killed"),
    SERVER_FULL("multiplayer.disconnect.server_full", "The server is full!"),
    SERVER_CLOSED("multiplayer.disconnect.server_shutdown", "Server closed"),
    DUPLICATE_LOGIN("multiplayer.disconnect.duplicate_login", "You logged in from another location"),
    KICK_REASON("multiplayer.disconnect.kicked", "Kicked by an operator"),
    KICKED("commands.kick.success", "Kicked %s: %s"),
    MADE_OPERATOR("commands.op.success", "Made %s a server operator"),
    ALREADY_OPERATOR("commands.op.failed", "Nothing changed. The player already is an operator"),
    ANNOUNCEMENT("chat.type.announcement", "[%s] %s"),
    PLAYER_REQUIRED("permissions.requires.player", "A player is required to run this command here"),
    UNKNOWN_GAME_MODE("argument.gamemode.invalid", "Unknown game mode: %s"),
    GAME_MODE_SET("commands.gamemode.success.other", "Set %s's game mode to %s"),
    OWN_GAME_MODE_SET("commands.gamemode.success.self", "Set own game mode to %s"),
    EFFECT_GIVEN("commands.effect.give.success.single", "Applied effect %s to %s"),
    GAME_MODE_CHANGED("gameMode.changed", "Your game mode has been updated to %s"),

    // The server
    DIFFICULTY_IS("commands.difficulty.query", "The difficulty is %s"),
    DIFFICULTY_SET("commands.difficulty.success", "The difficulty has been set to %s"),
    DIFFICULTY_UNCHANGED("commands.difficulty.failure", "The difficulty did not change; it is already set to %s"),
    RULE_IS("commands.gamerule.query", "Gamerule %s is currently set to: %s"),
    RULE_SET("commands.gamerule.set", "Gamerule %s is now set to: %s"),
    TIME_SET("commands.time.set.absolute", "Set %s to %s tick(s)"),
    GAME_TIME("commands.time.query.gametime", "The game time is %s tick(s)"),
    TICK_RUNNING("commands.tick.status.running", "The game is running normally"),
    TICK_LAGGING("commands.tick.status.lagging", "The game is running, but can't keep up with the target tick rate"),
    TICK_RATE("commands.tick.query.rate.running",
            "Target tick rate: %s per second.\nAverage time per tick: %sms (Target: %sms)"),
    TICK_PERCENTILES("commands.tick.query.percentiles", "Percentiles: P50: %sms P95: %sms P99: %sms. Sample: %s"),
    SPRINTING("commands.tick.status.sprinting", "The game is sprinting"),
    SPRINT_COMPLETED("commands.tick.sprint.report", "Sprint completed with %s ticks per second, or %s ms per tick"),
    SPRINT_STOPPED("commands.tick.sprint.stop.success", "Interrupted the current tick sprint"),
    NO_SPRINT("commands.tick.sprint.stop.fail", "No tick sprint in progress"),
    SAVING("commands.save.saving", "Saving the game (this may take a moment!)"),
    SAVED("commands.save.success", "Saved the game"),
    STOPPING("commands.stop.stopping", "Stopping the server");

    private final String key;
    private final String english;

    Phrase(String key, String english) {
        this.key = key;
        this.english = english;
    }

    public Message with(Object... arguments) {
        return new Message(key, english, List.of(arguments));
    }
}
