package tickbench.host.commands;

import net.kyori.adventure.text.Component;
import net.kyori.adventure.text.format.NamedTextColor;
import net.minestom.server.coordinate.Vec;
import tickbench.host.Game;
import tickbench.host.Level;
import tickbench.host.Log;
import tickbench.host.players.HostPlayer;
import tickbench.host.text.Message;
import tickbench.host.text.Phrase;

/** Who runs a command, and from where. The player is null for the console. */
record Source(Game game, HostPlayer player, Level level, Vec position) {

    Source at(Vec elsewhere) {
        return new Source(game, player, level, elsewhere);
    }

    /** Unlike vanilla, it does not scale the position. */
    Source in(Level other) {
        return new Source(game, player, other, position);
    }

    String name() {
        return player == null ? "Server" : player.getUsername();
    }

    void reply(Message message) {
        if (player == null) {
            Log.info(message.toString());
        } else {
            player.sendMessage(message.component());
        }
    }

    /** Replies to a command that changed something. What a player changes also shows on the console. */
    void confirm(Message message) {
        reply(message);
        if (player != null) Log.info("[" + name() + ": " + message + "]");
    }

    void refuse(Refusal refusal) {
        fail(refusal.reply.toString(), refusal.reply.component());
        if (refusal.context == null) return;
        Message here = Phrase.HERE.with();
        fail(refusal.context + here, Component.text(refusal.context).append(here.component()));
    }

    private void fail(String english, Component component) {
        if (player == null) {
            Log.info(english);
        } else {
            player.sendMessage(Component.text("", NamedTextColor.RED).append(component));
        }
    }
}
