package standin;

import java.util.Locale;

/** The server that this jar imitates. */
enum Flavour {
    VANILLA, FABRIC, PAPER, FOLIA, SHREDDEDPAPER, PURPUR;

    static final String MINECRAFT = "26.1.2";
    static final Flavour CURRENT =
            valueOf(Flavour.class.getPackage().getImplementationTitle().toUpperCase(Locale.ROOT));

    boolean isPaperFamily() {
        return this != VANILLA && this != FABRIC;
    }

    String brand() {
        return this == SHREDDEDPAPER ? "ShreddedPaper" : name().charAt(0) + id().substring(1);
    }

    String id() {
        return name().toLowerCase(Locale.ROOT);
    }
}
