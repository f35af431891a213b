package standin;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Resolves and lists mods as Fabric's `FabricLoaderImpl.java` does, in the words of its `Messages.properties`.
 * A dependency needs only to be there: ranges of versions are not compared.
 */
final class FabricLoader {
    static final String VERSION = "0.19.5";
    private static final Pattern SEMANTIC = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,9})*)(-(?:[-\\w]+(?:\\.[-\\w]+)*)?)?(\\+.*)?");

    /** The parent is null for a jar that lies in the folder. */
    private record Mod(AddOn jar, JsonObject description, Mod parent) {
        String id() {
            return description.get("id").getAsString();
        }

        String version() {
            return printed(description.get("version").getAsString());
        }

        boolean isForClients() {
            return description.has("environment") && description.get("environment").getAsString().equals("client");
        }

        boolean provides(String need) {
            return id().equals(need) || list("provides").anyMatch(other -> other.getAsString().equals(need));
        }

        List<String> missingAmong(List<Mod> mods) {
            Set<String> needs = description.has("depends") ? description.getAsJsonObject("depends").keySet() : Set.of();
            return needs.stream().filter(need -> mods.stream().noneMatch(other -> other.provides(need))).toList();
        }

        Stream<JsonElement> list(String key) {
            return description.has(key) ? description.getAsJsonArray(key).asList().stream() : Stream.of();
        }
    }

    private FabricLoader() {}

    /** Ends the process if a dependency is missing, before the game sees any argument (`Knot.java`). */
    static List<Mods.Loaded> resolve() {
        Log.info("FabricLoader/GameProvider", "Loading Minecraft " + Flavour.MINECRAFT + " with Fabric Loader " + VERSION);
        List<Mod> found = new ArrayList<>();
        Map.of("minecraft", Flavour.MINECRAFT, "fabricloader", VERSION, "java", "" + Runtime.version().feature())
                .forEach((id, version) -> found.add(builtIn(id, version, null)));
        found.add(builtIn("mixinextras", "0.5.4", found.stream().filter(mod -> mod.provides("fabricloader")).findAny().get()));
        List<AddOn> jars = AddOn.in("mods");
        jars.forEach(jar -> discover(jar, null, found));

        List<Mod> mods = new ArrayList<>(found.stream().filter(mod -> !mod.isForClients()).toList());
        // A nested mod is optional until another needs it, and only one of each id is loaded.
        for (int round = 0; round < found.size(); round++) {
            List<Mod> present = List.copyOf(mods);
            if (!mods.removeIf(mod -> mod.parent != null && !(present.contains(mod.parent) && mod.missingAmong(present).isEmpty()))) break;
        }
        Set<String> ids = new HashSet<>();
        mods.sort(Comparator.comparing(Mod::id).thenComparing(mod -> mod.parent != null));
        mods.removeIf(mod -> !ids.add(mod.id()));
        refuseIfIncomplete(mods, found);

        Log.info("FabricLoader", "Loading " + mods.size() + " mods:" + tree(mods, null, ""));
        List<String> others = jars.stream().filter(jar -> jar.text("fabric.mod.json") == null).map(AddOn::file).toList();
        if (!others.isEmpty()) {
            Log.print("WARN", "FabricLoader", "Found " + others.size() + " non-fabric mod" + (others.size() > 1 ? "s" : "")
                    + ":\n\t- " + String.join("\n\t- ", others));
        }
        return mods.stream().map(mod -> new Mods.Loaded(mod.jar, mod.id(), mod.version())).toList();
    }

    private static Mod builtIn(String id, String version, Mod parent) {
        JsonObject description = new JsonObject();
        description.addProperty("id", id);
        description.addProperty("version", version);
        return new Mod(new AddOn(id, Map.of()), description, parent);
    }

    private static void discover(AddOn jar, Mod parent, List<Mod> found) {
        String text = jar.text("fabric.mod.json");
        if (text == null) return;
        Mod mod = new Mod(jar, JsonParser.parseString(text).getAsJsonObject(), parent);
        found.add(mod);
        mod.list("jars").forEach(each -> discover(jar.nested(each.getAsJsonObject().get("file").getAsString()), mod, found));
    }

    private static void refuseIfIncomplete(List<Mod> mods, List<Mod> found) {
        StringBuilder details = new StringBuilder();
        for (Mod mod : mods) {
            for (String need : mod.missingAmong(mods)) {
                boolean isDisabled = found.stream().anyMatch(other -> other.provides(need) && other.isForClients());
                String name = mod.description.has("name") ? mod.description.get("name").getAsString() : mod.id();
                details.append("\n\t - Mod '%s' (%s) %s requires any version of %s, which is %s!".formatted(name, mod.id(),
                        mod.version(), need, isDisabled ? "disabled for this environment (client/server only)" : "missing"));
            }
        }
        if (details.isEmpty()) return;
        Log.print("ERROR", "FabricLoader", "Incompatible mods found!\nnet.fabricmc.loader.impl.FormattedException: "
                + "Some of your mods are incompatible with the game or each other!\nMore details:" + details);
        System.exit(1);
    }

    private static String tree(List<Mod> mods, Mod parent, String indent) {
        List<Mod> level = mods.stream().filter(mod -> mod.parent == parent).toList();
        StringBuilder lines = new StringBuilder();
        for (Mod mod : level) {
            boolean isLast = mod == level.getLast();
            String branch = parent == null ? "-" : isLast ? "   \\--" : "   |--";
            lines.append("\n\t" + indent + branch + " " + mod.id() + " " + mod.version());
            lines.append(tree(mods, mod, parent == null ? "" : indent + (isLast ? "     " : "   | ")));
        }
        return lines.toString();
    }

    /** `SemanticVersionImpl.java` writes the numbers afresh. Any other version is printed as it is. */
    private static String printed(String version) {
        Matcher parts = SEMANTIC.matcher(version);
        if (!parts.matches() || parts.group(2) != null && parts.group(2).contains("_")) return version;
        return Stream.of(parts.group(1).split("\\.")).map(number -> Integer.valueOf(number).toString())
                .collect(Collectors.joining(".")) + version.substring(parts.end(1));
    }
}
