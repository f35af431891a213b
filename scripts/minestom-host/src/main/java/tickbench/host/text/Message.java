package tickbench.host.text;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import net.kyori.adventure.text.Component;

/** A vanilla message: English on the console, and a translation key with arguments for a client. */
public record Message(String key, String english, List<Object> arguments) {

    /** A name that clients translate, such as that of a mob. */
    public static Message name(String key, String snakeCaseName) {
        String english = Arrays.stream(snakeCaseName.split("_"))
                .map(word -> Character.toUpperCase(word.charAt(0)) + word.substring(1))
                .collect(Collectors.joining(" "));
        return new Message(key, english, List.of());
    }

    public Component component() {
        return Component.translatable(key, arguments.stream().map(Message::componentOf).toList());
    }

    @Override
    public String toString() {
        return String.format(Locale.ROOT, english, arguments.toArray());
    }

    private static Component componentOf(Object argument) {
        return argument instanceof Message message ? message.component() : Component.text(argument.toString());
    }
}
