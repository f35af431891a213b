package standin;

import static standin.Flavour.MINECRAFT;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Acts out what each launcher fetches and unpacks. Nothing touches the network. */
final class FirstStart {
    private static final Path REPOSITORY = Path.of(System.getProperty("bundlerRepoDir", ""));

    private FirstStart() {}

    static void fetchWhatIsMissing() throws IOException {
        if (Flavour.CURRENT == Flavour.FABRIC) installFabric();
        if (Flavour.CURRENT == Flavour.QUILT && Files.notExists(Path.of("server.jar"))) {
            throw new IOException("The Minecraft server .JAR is missing");
        }
        if (Flavour.CURRENT.hasInstaller()) return;
        if (Flavour.CURRENT == Flavour.SPIGOT) {
            provide(Path.of("bundler/versions/spigot-" + MINECRAFT + ".jar"), "Unpacking spigot");
            return;
        }
        if (Flavour.CURRENT.isPaperFamily()) {
            String original = "mojang_" + MINECRAFT + ".jar";
            provide(REPOSITORY.resolve("cache", original), "Downloading " + original);
            provide(versioned(Flavour.CURRENT.id()), "Applying patches");
        } else {
            provide(versioned("server"), "Unpacking " + MINECRAFT + "/server-" + MINECRAFT + ".jar");
        }
        provide(REPOSITORY.resolve("libraries/com/mojang/brigadier.jar"), "Unpacking com/mojang/brigadier.jar");
    }

    private static void installFabric() throws IOException {
        Path folder = Path.of(".fabric/server");
        if (System.getProperty("fabric.installer.server.gameJar") == null) {
            provide(folder.resolve(MINECRAFT + "-server.jar"), "Downloading Minecraft server");
        }
        provide(folder.resolve("fabric-loader-server-" + FabricLoader.VERSION + "-minecraft-" + MINECRAFT + ".jar"),
                "Downloading required files");
        provide(Path.of("libraries/net/fabricmc/fabric-loader.jar"), "Downloading library net.fabricmc:fabric-loader");
    }

    private static Path versioned(String name) {
        return REPOSITORY.resolve("versions", MINECRAFT, name + "-" + MINECRAFT + ".jar");
    }

    private static void provide(Path file, String announcement) throws IOException {
        if (Files.exists(file)) return;
        System.out.println(announcement);
        Files.createDirectories(file.getParent());
        Files.writeString(file, file.getFileName().toString());
    }
}
