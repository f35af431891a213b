package tickbench.host.commands;

import java.util.List;
import java.util.Map;
import net.kyori.adventure.key.Key;
import net.minestom.server.coordinate.BlockVec;
import net.minestom.server.coordinate.Vec;
import net.minestom.server.instance.block.Block;
import net.minestom.server.item.ItemStack;
import net.minestom.server.world.DimensionType;
import tickbench.host.Level;
import tickbench.host.text.Phrase;
import tickbench.host.things.Containers;
import tickbench.host.world.World;

/** fill, setblock and forceload. */
final class BlockCommands {
    private static final int MAX_BLOCKS = 32_768;
    private static final int MAX_CHUNKS = 256;

    private enum FillMode { REPLACE, HOLLOW, OUTLINE }

    /** With its items by slot, if it is a container. */
    private record Placed(Block block, Map<Integer, ItemStack> items) {
        static final Placed AIR = new Placed(Block.AIR, Map.of());
    }

    private BlockCommands() {}

    static Action setBlock(Arguments arguments) {
        Coordinates place = Coordinates.ofBlock(arguments);
        Placed block = readPlaced(arguments);
        if (arguments.hasNext()) arguments.expect("replace");
        return source -> {
            BlockVec at = loadedBlock(source, place);
            if (!change(source.level(), at, block)) throw new Refusal(Phrase.BLOCK_UNCHANGED.with());
            source.confirm(Phrase.BLOCK_SET.with(at.blockX(), at.blockY(), at.blockZ()));
        };
    }

    static Action fill(Arguments arguments) {
        Coordinates from = Coordinates.ofBlock(arguments);
        Coordinates to = Coordinates.ofBlock(arguments);
        Placed block = readPlaced(arguments);
        FillMode mode = arguments.hasNext()
                ? arguments.nextOf(FillMode.values()).orElseThrow(arguments::incorrect)
                : FillMode.REPLACE;
        return source -> {
            Box box = Box.between(loadedBlock(source, from), loadedBlock(source, to));
            if (box.volume() > MAX_BLOCKS) throw new Refusal(Phrase.TOO_MANY_BLOCKS.with(MAX_BLOCKS, box.volume()));
            int changed = fill(source.level(), box, block, mode);
            if (changed == 0) throw new Refusal(Phrase.NOTHING_FILLED.with());
            source.confirm(Phrase.FILLED.with(changed));
        };
    }

    static Action forceLoad(Arguments arguments) {
        arguments.expect("add");
        Coordinates from = Coordinates.ofColumn(arguments);
        Coordinates to = arguments.hasNext() ? Coordinates.ofColumn(arguments) : from;
        return source -> {
            Box chunks = Box.between(chunkOf(source, from), chunkOf(source, to));
            if (chunks.volume() > MAX_CHUNKS) {
                throw new Refusal(Phrase.TOO_MANY_CHUNKS.with(MAX_CHUNKS, chunks.volume()));
            }
            BlockVec low = chunks.low();
            BlockVec high = chunks.high();
            World world = source.level().world();
            int added = world.forceLoad(low.blockX(), low.blockZ(), high.blockX(), high.blockZ());
            if (added == 0) throw new Refusal(Phrase.NOTHING_FORCED.with());
            source.confirm(chunks.volume() == 1
                    ? Phrase.FORCED_ONE.with(chunkName(low), world.getDimensionName())
                    : Phrase.FORCED_MANY.with(added, world.getDimensionName(), chunkName(low), chunkName(high)));
        };
    }

    private static int fill(Level level, Box box, Placed block, FillMode mode) {
        List<BlockVec> positions = box.positions();
        if (!positions.stream().allMatch(level.world()::isChunkLoaded)) throw new Refusal(Phrase.NOT_LOADED.with());
        int changed = 0;
        for (BlockVec at : positions) {
            boolean inside = box.hasInside(at);
            if (inside && mode == FillMode.OUTLINE) continue;
            if (change(level, at, inside && mode == FillMode.HOLLOW ? Placed.AIR : block)) changed++;
        }
        return changed;
    }

    private static boolean change(Level level, BlockVec at, Placed placed) {
        if (level.world().getBlock(at).stateId() == placed.block.stateId() && placed.items.isEmpty()) return false;
        level.world().setBlock(at, placed.block, false);
        level.containers().replace(at, placed.block, placed.items);
        return true;
    }

    static BlockVec loadedBlock(Source source, Coordinates place) {
        World world = source.level().world();
        BlockVec at = place.resolveInBounds(source, Phrase.OUT_OF_WORLD).asBlockVec();
        if (!world.isChunkLoaded(at)) throw new Refusal(Phrase.NOT_LOADED.with());
        DimensionType dimension = world.getCachedDimensionType();
        if (at.y() < dimension.minY() || at.y() >= dimension.maxY()) throw new Refusal(Phrase.OUT_OF_WORLD.with());
        return at;
    }

    private static BlockVec chunkOf(Source source, Coordinates column) {
        Vec at = column.resolveInBounds(source, Phrase.OUT_OF_WORLD);
        return new BlockVec(at.chunkX(), 0, at.chunkZ());
    }

    private static String chunkName(BlockVec chunk) {
        return "[" + chunk.blockX() + ", " + chunk.blockZ() + "]";
    }

    private static Placed readPlaced(Arguments arguments) {
        String[] parts = arguments.next().split("(?=\\{)", 2);
        Block block = readBlock(arguments, parts[0]);
        if (parts.length == 1) return new Placed(block, Map.of());
        if (!Containers.isContainer(block)) throw arguments.incorrect();
        return new Placed(block, ItemCommands.contents(arguments, arguments.nbt(parts[1])));
    }

    private static Block readBlock(Arguments arguments, String text) {
        String id = text.split("\\[", 2)[0];
        Block block = Key.parseable(id) ? Block.fromKey(id) : null;
        if (block == null) throw arguments.error(Phrase.UNKNOWN_BLOCK.with(id.contains(":") ? id : "minecraft:" + id));
        if (text.equals(id)) return block;
        for (Map.Entry<String, String> property : arguments.pairs(text.substring(id.length()))) {
            String name = property.getKey();
            if (!block.properties().containsKey(name)) {
                throw arguments.error(Phrase.UNKNOWN_PROPERTY.with(block.name(), name));
            }
            try {
                block = block.withProperty(name, property.getValue());
            } catch (IllegalArgumentException _) {
                throw arguments.error(Phrase.INVALID_PROPERTY.with(block.name(), property.getValue(), name));
            }
        }
        return block;
    }
}
