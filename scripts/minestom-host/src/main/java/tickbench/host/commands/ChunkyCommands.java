package tickbench.host.commands;

import java.util.List;
import java.util.function.Consumer;
import tickbench.host.chunky.Chunky;
import tickbench.host.text.Message;

/** The commands of the Chunky plugin that generate a square. */
final class ChunkyCommands {
    private static final int WORLD_RADIUS = 29_999_984;

    private ChunkyCommands() {}

    static Action parse(Arguments arguments) {
        return switch (arguments.next()) {
            case "world" -> {
                arguments.expect(Chunky.WORLD);
                yield setting("World changed to " + Chunky.WORLD, _ -> {});
            }
            case "shape" -> {
                arguments.expect("square");
                yield setting("Shape changed to square", _ -> {});
            }
            case "center" -> {
                int x = number(arguments, -WORLD_RADIUS);
                int z = number(arguments, -WORLD_RADIUS);
                yield setting("Center changed to " + x + ", " + z, chunky -> chunky.setCenter(x, z));
            }
            case "radius" -> {
                int radius = number(arguments, 0);
                yield setting("Radius changed to " + radius, chunky -> chunky.setRadius(radius));
            }
            case "quiet" -> {
                int seconds = number(arguments, 0);
                yield setting("Quiet interval set to " + seconds + " seconds", chunky -> chunky.setQuiet(seconds));
            }
            case "start" -> ChunkyCommands::start;
            default -> throw arguments.incorrect();
        };
    }

    private static void start(Source source) {
        Chunky chunky = source.game().chunky();
        if (chunky.isBusy()) throw new Refusal(message("Task already started for " + Chunky.WORLD + "!"));
        source.reply(message("Task started in " + Chunky.WORLD + " for " + chunky.describeSelection() + "."));
        chunky.start();
    }

    private static Action setting(String reply, Consumer<Chunky> change) {
        return source -> {
            change.accept(source.game().chunky());
            source.reply(message(reply + "."));
        };
    }

    private static int number(Arguments arguments, int lowest) {
        int value = arguments.integer(arguments.next());
        if (value < lowest || value > WORLD_RADIUS) throw arguments.incorrect();
        return value;
    }

    /** A client shows an unknown translation key as it is. */
    private static Message message(String text) {
        return new Message("[Chunky] " + text, "[Chunky] " + text, List.of());
    }
}
