package tickbench.host.commands;

import java.util.Locale;
import net.minestom.server.MinecraftServer;
import net.minestom.server.instance.Clock;
import net.minestom.server.world.Difficulty;
import tickbench.host.GameRules;
import tickbench.host.text.Message;
import tickbench.host.text.Phrase;

/** difficulty and gamerule. */
final class RuleCommands {
    private static final GameRules DEFAULTS = new GameRules();

    private RuleCommands() {}

    static Action difficulty(Arguments arguments) {
        if (!arguments.hasNext()) {
            return source -> source.reply(Phrase.DIFFICULTY_IS.with(nameOf(MinecraftServer.getDifficulty())));
        }
        Difficulty difficulty = arguments.nextOf(Difficulty.values()).orElseThrow(arguments::incorrect);
        return source -> {
            if (difficulty == MinecraftServer.getDifficulty()) {
                throw new Refusal(Phrase.DIFFICULTY_UNCHANGED.with(nameOf(difficulty)));
            }
            MinecraftServer.setDifficulty(difficulty);
            if (difficulty == Difficulty.PEACEFUL) source.game().levels().forEach(each -> each.mobs().killHostile());
            source.confirm(Phrase.DIFFICULTY_SET.with(nameOf(difficulty)));
        };
    }

    static Action gameRule(Arguments arguments) {
        String name = arguments.next().replaceFirst("^minecraft:", "");
        if (DEFAULTS.get(name) == null) throw arguments.incorrect();
        if (!arguments.hasNext()) {
            return source -> source.reply(Phrase.RULE_IS.with(name, source.game().rules().get(name)));
        }
        Object value = DEFAULTS.get(name) instanceof Boolean ? (Object) flag(arguments) : count(arguments);
        return source -> {
            source.game().rules().set(name, value);
            if (name.equals(GameRules.ADVANCE_TIME)) {
                Clock clock = source.game().world().defaultClock();
                if ((Boolean) value) {
                    clock.resume();
                } else {
                    clock.pause();
                }
            }
            source.confirm(Phrase.RULE_SET.with(name, value));
        };
    }

    private static boolean flag(Arguments arguments) {
        String text = arguments.next();
        if (!text.matches("true|false")) throw arguments.error(Phrase.INVALID_BOOLEAN.with(text));
        return Boolean.parseBoolean(text);
    }

    private static int count(Arguments arguments) {
        int count = arguments.integer(arguments.next());
        if (count < 0) throw arguments.error(Phrase.INTEGER_TOO_LOW.with(0, count));
        return count;
    }

    private static Message nameOf(Difficulty difficulty) {
        String name = difficulty.name().toLowerCase(Locale.ROOT);
        return Message.name("options.difficulty." + name, name);
    }
}
