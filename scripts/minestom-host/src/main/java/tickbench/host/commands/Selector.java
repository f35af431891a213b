package tickbench.host.commands;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import net.minestom.server.entity.Entity;
import tickbench.host.players.HostPlayer;
import tickbench.host.text.Phrase;

/** A player's name, or @s, @a or @e with options. */
final class Selector {
    private final String base;
    private final SelectorOptions options;

    private Selector(String base, SelectorOptions options) {
        this.base = base;
        this.options = options;
    }

    static Selector ofEntities(Arguments arguments) {
        String text = arguments.next();
        if (!text.startsWith("@")) return new Selector(playerName(arguments, text), new SelectorOptions());
        String base = text.split("\\[", 2)[0];
        if (!Set.of("@s", "@a", "@e").contains(base)) throw arguments.error(Phrase.UNKNOWN_SELECTOR.with(base));
        SelectorOptions options = new SelectorOptions();
        if (!text.equals(base)) options.read(arguments, text.substring(base.length()));
        return new Selector(base, options);
    }

    static Selector ofPlayers(Arguments arguments) {
        Selector selector = ofEntities(arguments);
        if (selector.base.equals("@e") && !selector.options.wantsOnlyPlayers()) {
            throw arguments.error(Phrase.ONLY_PLAYERS.with());
        }
        return selector;
    }

    static String playerName(Arguments arguments, String text) {
        if (!text.matches("[\\w.+-]{1,16}")) throw arguments.error(Phrase.INVALID_NAME.with());
        return text;
    }

    /** Players in the order they joined, then mobs and items in the order they were summoned. */
    List<Entity> find(Source source) {
        Stream<HostPlayer> players = source.game().players().online().stream();
        Stream<? extends Entity> candidates = switch (base) {
            case "@s" -> Stream.ofNullable(source.player());
            case "@a" -> players;
            case "@e" -> Stream.concat(
                    players.filter(player -> !player.isDead() && player.getInstance() == source.level().world()),
                    source.level().entities());
            default -> players.filter(player -> player.getUsername().equalsIgnoreCase(base));
        };
        return options.apply(candidates, source.position());
    }

    List<Entity> requireEntities(Source source) {
        List<Entity> found = find(source);
        if (found.isEmpty()) throw new Refusal(Phrase.NO_ENTITY.with());
        return found;
    }

    List<HostPlayer> requirePlayers(Source source) {
        List<HostPlayer> found = find(source).stream().map(HostPlayer.class::cast).toList();
        if (found.isEmpty()) throw new Refusal(Phrase.NO_PLAYER.with());
        return found;
    }
}
