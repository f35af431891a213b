package tickbench.host.commands;

import net.minestom.server.registry.RegistryKey;
import net.minestom.server.world.DimensionType;
import tickbench.host.text.Phrase;

/** The table of commands, and execute, which nests them. */
final class Commands {
    private Commands() {}

    static Action parse(Arguments arguments) {
        Action action = switch (arguments.next()) {
            case "chunky" -> ChunkyCommands.parse(arguments);
            case "difficulty" -> RuleCommands.difficulty(arguments);
            case "effect" -> PlayerCommands.effect(arguments);
            case "execute" -> execute(arguments);
            case "fill" -> BlockCommands.fill(arguments);
            case "forceload" -> BlockCommands.forceLoad(arguments);
            case "gamemode" -> PlayerCommands.gameMode(arguments);
            case "gamerule" -> RuleCommands.gameRule(arguments);
            case "give" -> ItemCommands.give(arguments);
            case "kick" -> PlayerCommands.kick(arguments);
            case "kill" -> EntityCommands.kill(arguments);
            case "op" -> PlayerCommands.op(arguments);
            case "save-all" -> ServerCommands.saveAll(arguments);
            case "say" -> PlayerCommands.say(arguments);
            case "setblock" -> BlockCommands.setBlock(arguments);
            case "stop" -> ServerCommands::stop;
            case "summon" -> EntityCommands.summon(arguments);
            case "tick" -> ServerCommands.tick(arguments);
            case "time" -> ServerCommands.time(arguments);
            case "tp", "teleport" -> EntityCommands.teleport(arguments);
            default -> throw arguments.error(Phrase.UNKNOWN_COMMAND.with());
        };
        arguments.expectEnd();
        return action;
    }

    private static Action execute(Arguments arguments) {
        return switch (arguments.next()) {
            case "positioned" -> positioned(arguments);
            case "in" -> in(arguments);
            case "if" -> switch (arguments.next()) {
                case "entity" -> ifEntity(arguments);
                case "items" -> ItemCommands.ifItems(arguments);
                default -> throw arguments.incorrect();
            };
            case "run" -> parse(arguments);
            default -> throw arguments.incorrect();
        };
    }

    private static Action positioned(Arguments arguments) {
        Coordinates place = Coordinates.ofEntity(arguments);
        Action rest = execute(arguments);
        return source -> rest.run(source.at(place.resolve(source)));
    }

    private static Action in(Arguments arguments) {
        String id = arguments.next();
        RegistryKey<DimensionType> dimension = switch (id.replaceFirst("^minecraft:", "")) {
            case "overworld" -> DimensionType.OVERWORLD;
            case "the_nether" -> DimensionType.THE_NETHER;
            case "the_end" -> DimensionType.THE_END;
            default -> throw arguments.error(Phrase.UNKNOWN_DIMENSION.with(id));
        };
        Action rest = execute(arguments);
        return source -> rest.run(source.in(source.game().level(dimension)));
    }

    private static Action ifEntity(Arguments arguments) {
        Selector selector = Selector.ofEntities(arguments);
        if (arguments.hasNext()) {
            Action rest = execute(arguments);
            return source -> {
                if (!selector.find(source).isEmpty()) rest.run(source);
            };
        }
        return source -> {
            int count = selector.find(source).size();
            if (count == 0) throw new Refusal(Phrase.TEST_FAILED.with());
            source.reply(Phrase.TEST_PASSED.with(count));
        };
    }
}
