package tickbench.host.commands;

import net.minestom.server.coordinate.Vec;
import tickbench.host.text.Phrase;

/** A position as typed: each axis is absolute, or relative to the source with a tilde. */
record Coordinates(Axis x, Axis y, Axis z) {
    private static final double HORIZONTAL_LIMIT = 30_000_000;
    private static final double VERTICAL_LIMIT = 20_000_000;
    private static final Axis UNCHANGED = new Axis(true, 0);
    static final Coordinates HERE = new Coordinates(UNCHANGED, UNCHANGED, UNCHANGED);

    record Axis(boolean relative, double value) {
        double from(double origin) {
            return relative ? origin + value : value;
        }
    }

    /** A place for an entity. A whole x or z means the middle of that block. */
    static Coordinates ofEntity(Arguments arguments) {
        return new Coordinates(exact(arguments, 0.5), exact(arguments, 0), exact(arguments, 0.5));
    }

    static Coordinates ofBlock(Arguments arguments) {
        return new Coordinates(whole(arguments), whole(arguments), whole(arguments));
    }

    static Coordinates ofColumn(Arguments arguments) {
        return new Coordinates(whole(arguments), UNCHANGED, whole(arguments));
    }

    Vec resolve(Source source) {
        Vec origin = source.position();
        return new Vec(x.from(origin.x()), y.from(origin.y()), z.from(origin.z()));
    }

    Vec resolveInBounds(Source source, Phrase otherwise) {
        Vec at = resolve(source);
        if (Math.max(Math.abs(at.x()), Math.abs(at.z())) >= HORIZONTAL_LIMIT || Math.abs(at.y()) >= VERTICAL_LIMIT) {
            throw new Refusal(otherwise.with());
        }
        return at;
    }

    private static Axis exact(Arguments arguments, double addedIfWhole) {
        String text = arguments.next();
        if (text.startsWith("~")) return relative(arguments, text);
        return new Axis(false, arguments.decimal(text) + (text.contains(".") ? 0 : addedIfWhole));
    }

    private static Axis whole(Arguments arguments) {
        String text = arguments.next();
        return text.startsWith("~") ? relative(arguments, text) : new Axis(false, arguments.integer(text));
    }

    private static Axis relative(Arguments arguments, String text) {
        return text.equals("~") ? UNCHANGED : new Axis(true, arguments.decimal(text.substring(1)));
    }
}
