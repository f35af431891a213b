package tickbench.host.players;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.Player;

/** Where each player last was. Its file has a line for each: the id, x, y and z. */
final class Places {
    private final Path file;
    private final Map<UUID, Pos> places = new ConcurrentHashMap<>();

    Places(Path worldFolder) {
        file = worldFolder.resolve("places.txt");
        if (!Files.exists(file)) return;
        try {
            for (String line : Files.readAllLines(file)) {
                String[] words = line.split(" ");
                places.put(UUID.fromString(words[0]), new Pos(
                        Double.parseDouble(words[1]), Double.parseDouble(words[2]), Double.parseDouble(words[3])));
            }
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    Pos of(Player player, Pos ifNew) {
        return places.getOrDefault(player.getUuid(), ifNew);
    }

    void note(Player player) {
        places.put(player.getUuid(), player.getPosition());
    }

    void save() {
        if (places.isEmpty()) return;
        try {
            Files.createDirectories(file.getParent());
            Files.write(file, places.entrySet().stream().map(Places::line).toList());
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    private static String line(Map.Entry<UUID, Pos> place) {
        Pos at = place.getValue();
        return place.getKey() + " " + at.x() + " " + at.y() + " " + at.z();
    }
}
