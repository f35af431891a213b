package standin;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.minestom.server.coordinate.Pos;

/** The replies to tps and mspt. As on real servers, only Paper's tps ignores the JVM's locale. */
record Reports(Ticker ticker, Properties properties) {
    private static final int HEALTH_SECONDS = 15;

    private record Load(Region region, double tps, double mspt, boolean hasData) {
        static Load of(Region region) {
            var millis = region.history().millis(HEALTH_SECONDS);
            return new Load(region, region.history().tps(HEALTH_SECONDS), millis.getAverage(), millis.getCount() > 0);
        }

        double percent() {
            return tps * mspt / 10;
        }
    }

    void printTps() {
        boolean paper = Flavour.CURRENT == Flavour.PAPER;
        String values = (paper ? Stream.of(60, 300, 900) : Stream.of(5, 60, 300, 900))
                .map(seconds -> String.format(
                        paper ? Locale.ROOT : Locale.getDefault(), "%.1f", ticker.history.tps(seconds)))
                .map(value -> Log.coloured(10, value))
                .collect(Collectors.joining(", "));
        Log.info(Log.coloured(3, "TPS from last " + (paper ? "" : "5s, ") + "1m, 5m, 15m: ") + values);
    }

    void printMspt() {
        Log.info(Log.coloured(3, "Server tick times (avg/min/max) from last 5s, 10s, 1m:"));
        Log.info(Log.coloured(3, "◴ ") + Stream.of(5, 10, 60).map(ticker.history::millis)
                .map(times -> times.getCount() == 0
                        ? "%1$.1f/%1$.1f/%1$.1f".formatted(0.0)
                        : "%.1f/%.1f/%.1f".formatted(times.getAverage(), times.getMin(), times.getMax()))
                .collect(Collectors.joining(", ")));
    }

    void printHealth(int listed) {
        List<Load> loads = ticker.regions.stream().map(Load::of).toList();
        double[] rates = loads.isEmpty() ? new double[] {20} : loads.stream().mapToDouble(Load::tps).sorted().toArray();
        String heading = """
                Server Health Report
                 - Online Players: %d
                 - Total regions: %d
                 - Utilisation: %,.1f%% / %,.1f%%
                 - Load rate: %,.2f, Gen rate: %<,.2f
                 - Lowest Region TPS: %,.2f
                 - Median Region TPS: %,.2f
                 - Highest Region TPS: %,.2f
                Highest %d utilisation regions""".formatted(
                loads.stream().mapToInt(load -> load.region.players().size()).sum(), loads.size(),
                loads.stream().mapToDouble(Load::percent).sum(), 100.0 * ticker.threads, 0.0,
                rates[0], (rates[(rates.length - 1) / 2] + rates[rates.length / 2]) / 2, rates[rates.length - 1],
                listed);
        Log.info(heading + loads.stream().filter(Load::hasData)
                .sorted(Comparator.comparingDouble(Load::percent).reversed())
                .limit(listed).map(this::describe).collect(Collectors.joining()));
    }

    private String describe(Load load) {
        Pos place = load.region.players().getFirst();
        return """

                 - Region around block [w:'%s',%d,80,%d]:
                    %,.1f%% util at %,.2f MSPT at %,.2f TPS
                    Chunks: %,d Players: %,d Entities: %,d\
                """.formatted(
                properties.getProperty("level-name", "world"), place.chunkX() * 16 + 7, place.chunkZ() * 16 + 7,
                load.percent(), load.mspt, load.tps,
                load.region.chunks(Integer.parseInt(properties.getProperty("view-distance", "10").strip())),
                load.region.players().size(), load.region.entities());
    }
}
