package tickbench.host.commands;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import net.kyori.adventure.key.Key;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.minestom.server.adventure.MinestomAdventure;
import net.minestom.server.entity.EntityType;
import tickbench.host.text.Message;
import tickbench.host.text.Phrase;

/** Reads a command one argument at a time. Spaces inside brackets or quotes do not end an argument. */
final class Arguments {
    private static final int CONTEXT_LENGTH = 10;

    private final String line;
    private int start;
    private int cursor;

    Arguments(String line) {
        this.line = line;
    }

    boolean hasNext() {
        return cursor < line.length();
    }

    String next() {
        start = Math.min(cursor, line.length());
        if (!hasNext()) throw error(Phrase.UNKNOWN_COMMAND.with());
        int end = endOfPart(line, start, ' ');
        if (end == start) throw incorrect();
        cursor = end + 1;
        return line.substring(start, end);
    }

    boolean nextStartsWith(String prefix) {
        return line.startsWith(prefix, cursor);
    }

    String rest() {
        next();
        cursor = line.length();
        return line.substring(start);
    }

    void expect(String word) {
        if (!next().equals(word)) throw incorrect();
    }

    void expectEnd() {
        if (!hasNext()) return;
        start = cursor;
        throw incorrect();
    }

    /** Reads the lower-case name of one of the constants. */
    <T extends Enum<T>> Optional<T> nextOf(T[] constants) {
        String word = next();
        return Arrays.stream(constants).filter(each -> each.name().toLowerCase(Locale.ROOT).equals(word)).findAny();
    }

    /** The argument read last. */
    String current() {
        return line.substring(start, Math.min(cursor, line.length())).strip();
    }

    int integer(String text) {
        try {
            return Integer.parseInt(text);
        } catch (NumberFormatException _) {
            throw error(Phrase.INVALID_INTEGER.with(text));
        }
    }

    double decimal(String text) {
        if (!text.matches("-?(\\d{1,18}(\\.\\d*)?|\\.\\d+)")) throw error(Phrase.INVALID_DOUBLE.with(text));
        return Double.parseDouble(text);
    }

    CompoundBinaryTag nbt(String text) {
        try {
            return MinestomAdventure.tagStringIO().asCompound(text);
        } catch (IOException _) {
            throw incorrect();
        }
    }

    /** Returns null for an unknown type. */
    static EntityType entityType(String id) {
        return Key.parseable(id) ? EntityType.fromKey(id) : null;
    }

    Refusal incorrect() {
        return error(Phrase.INCORRECT_ARGUMENT.with());
    }

    /** A syntax error at the argument read last. */
    Refusal error(Message message) {
        String cut = start > CONTEXT_LENGTH ? "..." : "";
        return new Refusal(message, cut + line.substring(Math.max(0, start - CONTEXT_LENGTH)));
    }

    /** Splits a bracketed list such as [a=1,b={c:2,d:3}] into its names and values. */
    List<Map.Entry<String, String>> pairs(String bracketed) {
        if (!bracketed.startsWith("[") || !bracketed.endsWith("]")) throw incorrect();
        String inside = bracketed.substring(1, bracketed.length() - 1).strip();
        List<Map.Entry<String, String>> pairs = new ArrayList<>();
        for (int from = 0, to; from < inside.length(); from = to + 1) {
            to = endOfPart(inside, from, ',');
            String[] pair = inside.substring(from, to).split("=", 2);
            if (pair.length < 2) throw error(Phrase.OPTION_WITHOUT_VALUE.with(pair[0]));
            pairs.add(Map.entry(pair[0].strip(), pair[1].strip()));
        }
        return pairs;
    }

    private static int endOfPart(String text, int from, char separator) {
        int depth = 0;
        boolean quoted = false;
        for (int i = from; i < text.length(); i++) {
            char letter = text.charAt(i);
            if (letter == '"') quoted = !quoted;
            if (quoted) continue;
            if (letter == '[' || letter == '{') depth++;
            if (letter == ']' || letter == '}') depth--;
            if (letter == separator && depth <= 0) return i;
        }
        return text.length();
    }
}
