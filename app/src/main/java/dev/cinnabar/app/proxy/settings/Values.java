package dev.cinnabar.app.proxy.settings;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Reads the text of single values. Each method throws {@link IllegalArgumentException} with the cause. */
final class Values {
    private static final int MAX_PORT = 65_535;

    private Values() {}

    static int number(String text, String what, int least, int most) {
        if (!text.matches("[0-9]{1,30}")) {
            throw new IllegalArgumentException(what + " '" + text + "' is not a whole number without a sign");
        }
        BigInteger number = new BigInteger(text);
        if (number.bitLength() >= Integer.SIZE || number.intValue() < least || number.intValue() > most) {
            throw new IllegalArgumentException(what + " " + text + " is not between " + least + " and " + most);
        }
        return number.intValue();
    }

    static boolean truth(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw new IllegalArgumentException("'" + text + "' is neither true nor false");
        };
    }

    static <T extends Enum<T>> T oneOf(T[] choices, String text) {
        List<String> names = Arrays.stream(choices)
                .map(choice -> choice.name().toLowerCase(Locale.ROOT))
                .toList();
        if (!names.contains(text)) {
            throw new IllegalArgumentException("'" + text + "' is not one of " + String.join(", ", names));
        }
        return choices[names.indexOf(text)];
    }

    /** An IPv6 host may have brackets or not. */
    static Endpoint endpoint(String text) {
        if (text.chars().anyMatch(Character::isISOControl)) {
            throw new IllegalArgumentException("an address cannot have a control character");
        }
        if (text.startsWith("/")) {
            return new Endpoint(text, 0);
        }
        int colon = text.lastIndexOf(':');
        if (colon <= 0 || text.contains(" ")) {
            throw new IllegalArgumentException("'" + text + "' is neither host:port nor the absolute path of a socket");
        }
        String host = text.substring(0, colon).replaceFirst("^\\[(.+)]$", "$1");
        return new Endpoint(host, number(text.substring(colon + 1), "the port", 1, MAX_PORT));
    }
}
