package tickbench.host.world;

import java.util.Map;
import net.minestom.server.coordinate.BlockVec;
import net.minestom.server.entity.VillagerProfession;
import net.minestom.server.instance.block.Block;

/** A block that gives one villager a profession. Only the index changes its state. */
public final class Workstation {
    private static final Map<Integer, VillagerProfession> PROFESSION_BY_BLOCK_ID = Map.ofEntries(
            Map.entry(Block.BARREL.id(), VillagerProfession.FISHERMAN),
            Map.entry(Block.BLAST_FURNACE.id(), VillagerProfession.ARMORER),
            Map.entry(Block.BREWING_STAND.id(), VillagerProfession.CLERIC),
            Map.entry(Block.CARTOGRAPHY_TABLE.id(), VillagerProfession.CARTOGRAPHER),
            Map.entry(Block.CAULDRON.id(), VillagerProfession.LEATHERWORKER),
            Map.entry(Block.COMPOSTER.id(), VillagerProfession.FARMER),
            Map.entry(Block.FLETCHING_TABLE.id(), VillagerProfession.FLETCHER),
            Map.entry(Block.GRINDSTONE.id(), VillagerProfession.WEAPONSMITH),
            Map.entry(Block.LAVA_CAULDRON.id(), VillagerProfession.LEATHERWORKER),
            Map.entry(Block.LECTERN.id(), VillagerProfession.LIBRARIAN),
            Map.entry(Block.LOOM.id(), VillagerProfession.SHEPHERD),
            Map.entry(Block.POWDER_SNOW_CAULDRON.id(), VillagerProfession.LEATHERWORKER),
            Map.entry(Block.SMITHING_TABLE.id(), VillagerProfession.TOOLSMITH),
            Map.entry(Block.SMOKER.id(), VillagerProfession.BUTCHER),
            Map.entry(Block.STONECUTTER.id(), VillagerProfession.MASON),
            Map.entry(Block.WATER_CAULDRON.id(), VillagerProfession.LEATHERWORKER));

    private final BlockVec position;
    private final VillagerProfession profession;
    boolean claimed;
    boolean removed;

    Workstation(BlockVec position, VillagerProfession profession) {
        this.position = position;
        this.profession = profession;
    }

    /** Returns null for a block that is no workstation. */
    static VillagerProfession professionOf(Block block) {
        return PROFESSION_BY_BLOCK_ID.get(block.id());
    }

    public BlockVec position() {
        return position;
    }

    public VillagerProfession profession() {
        return profession;
    }

    public boolean isFree() {
        return !claimed && !removed;
    }

    public boolean isRemoved() {
        return removed;
    }
}
