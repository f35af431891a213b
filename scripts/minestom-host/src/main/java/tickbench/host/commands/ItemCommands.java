package tickbench.host.commands;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import net.kyori.adventure.key.Key;
import net.kyori.adventure.nbt.BinaryTag;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.minestom.server.coordinate.BlockVec;
import net.minestom.server.item.ItemStack;
import net.minestom.server.item.Material;
import tickbench.host.players.HostPlayer;
import tickbench.host.text.Message;
import tickbench.host.text.Phrase;

/** give, the test of a container's items, and items in NBT. */
final class ItemCommands {
    private ItemCommands() {}

    /** Only one item. */
    static Action give(Arguments arguments) {
        Selector targets = Selector.ofPlayers(arguments);
        String id = arguments.next();
        Material material = Key.parseable(id) ? Material.fromKey(id) : null;
        if (material == null) throw arguments.error(Phrase.UNKNOWN_ITEM.with(id));
        Message name = Message.name(material.registry().translationKey(), material.key().value());
        return source -> {
            for (HostPlayer player : targets.requirePlayers(source)) {
                player.getInventory().addItemStack(ItemStack.of(material));
                source.confirm(Phrase.GAVE.with(1, name, player.getUsername()));
            }
        };
    }

    /** Only as: execute if items block X Y Z container.* * */
    static Action ifItems(Arguments arguments) {
        arguments.expect("block");
        Coordinates place = Coordinates.ofBlock(arguments);
        arguments.expect("container.*");
        arguments.expect("*");
        return source -> {
            BlockVec at = BlockCommands.loadedBlock(source, place);
            int count = source.level().containers().countAt(at);
            if (count < 0) throw new Refusal(Phrase.NO_CONTAINER.with(at.blockX(), at.blockY(), at.blockZ()));
            if (count == 0) throw new Refusal(Phrase.TEST_FAILED.with());
            source.reply(Phrase.TEST_PASSED.with(count));
        };
    }

    static ItemStack stack(Arguments arguments, CompoundBinaryTag nbt) {
        try {
            return ItemStack.fromItemNBT(nbt);
        } catch (RuntimeException _) {
            throw arguments.incorrect();
        }
    }

    /** From a block's NBT, by slot. */
    static Map<Integer, ItemStack> contents(Arguments arguments, CompoundBinaryTag nbt) {
        if (!nbt.keySet().equals(Set.of("Items"))) throw arguments.incorrect();
        Map<Integer, ItemStack> items = new HashMap<>();
        for (BinaryTag tag : nbt.getList("Items")) {
            if (!(tag instanceof CompoundBinaryTag item)) throw arguments.incorrect();
            items.put(item.getInt("Slot"), stack(arguments, item.remove("Slot")));
        }
        return items;
    }
}
