package standin;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.Player;

/** Players who are linked by a chain of neighbours, as Folia would tick them together. */
record Region(Player founder, List<Pos> players, History history) {
    // Midway between 1,536 blocks, which Folia merges, and 1,920, which it splits.
    private static final int MERGE_DISTANCE = 1728;

    /** A region keeps its history for as long as its first player stays the same. */
    static List<Region> group(Collection<Player> online, List<Region> before) {
        List<Player> left = new ArrayList<>(online);
        left.removeIf(player -> player.getInstance() == null);
        left.sort(Comparator.comparingInt(Player::getEntityId));
        List<Region> regions = new ArrayList<>();
        while (!left.isEmpty()) {
            Player founder = left.removeFirst();
            List<Pos> members = new ArrayList<>(List.of(founder.getPosition()));
            for (int reached = 0; reached < members.size(); reached++) {
                Pos from = members.get(reached);
                List<Player> near = left.stream()
                        .filter(player -> distance(from, player.getPosition()) < MERGE_DISTANCE).toList();
                near.forEach(player -> members.add(player.getPosition()));
                left.removeAll(near);
            }
            History history = before.stream().filter(region -> region.founder == founder)
                    .map(Region::history).findAny().orElseGet(History::new);
            regions.add(new Region(founder, members, history));
        }
        return regions;
    }

    long entities() {
        var world = founder.getInstance();
        return world == null ? 0 : world.getEntities().stream().filter(entity -> owns(entity.getPosition())).count();
    }

    /** Folia holds two rings of chunks beyond the view distance. */
    int chunks(int viewDistance) {
        int radius = viewDistance + 2;
        Set<List<Integer>> held = new HashSet<>();
        for (Pos player : players) {
            for (int x = -radius; x <= radius; x++) {
                for (int z = -radius; z <= radius; z++) held.add(List.of(player.chunkX() + x, player.chunkZ() + z));
            }
        }
        return held.size();
    }

    private boolean owns(Pos place) {
        return players.stream().anyMatch(player -> distance(player, place) < MERGE_DISTANCE / 2.0);
    }

    private static double distance(Pos one, Pos other) {
        return Math.max(Math.abs(one.x() - other.x()), Math.abs(one.z() - other.z()));
    }
}
