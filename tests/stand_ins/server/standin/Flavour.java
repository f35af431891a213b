package standin;

import java.util.Locale;

/** The server that this jar imitates. */
enum Flavour {
    VANILLA, FABRIC, QUILT, NEOFORGE, FORGE, SPIGOT, PAPER, FOLIA, SHREDDEDPAPER, PURPUR;

    static final String MINECRAFT = "26.1.2";
    static final Flavour CURRENT =
            valueOf(Flavour.class.getPackage().getImplementationTitle().toUpperCase(Locale.ROOT));

    boolean hasMods() {
        return this == FABRIC || hasInstaller();
    }

    boolean hasInstaller() {
        return this == QUILT || this == NEOFORGE || this == FORGE;
    }

    boolean isForgeFamily() {
        return this == NEOFORGE || this == FORGE;
    }

    boolean hasPlugins() {
        return this != VANILLA && !hasMods();
    }

    boolean isPaperFamily() {
        return hasPlugins() && this != SPIGOT;
    }

    String brand() {
        return this == SHREDDEDPAPER ? "ShreddedPaper" : name().charAt(0) + id().substring(1);
    }

    String id() {
        return name().toLowerCase(Locale.ROOT);
    }
}
