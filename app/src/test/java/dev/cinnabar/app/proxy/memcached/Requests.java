package dev.cinnabar.app.proxy.memcached;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Makes up requests, as text with one character for each byte. */
final class Requests {
    private static final List<String> ODD_WORDS = List.of(
            "",
            " ",
            "0",
            "-1",
            "-",
            "+1",
            "007",
            "noreply",
            "\r",
            "\n",
            "\r\n",
            "\0",
            "\t",
            "\u0080",
            "get",
            "set",
            "cas",
            "END",
            "HTTP/1.1",
            "2147483648",
            "4294967296",
            "999999999999999999",
            "18446744073709551615",
            "18446744073709551616",
            "k".repeat(250),
            "k".repeat(251),
            " ".repeat(3000));
    private static final List<String> VALUES = List.of("", "7", "12", "END\r\n", "get k1\r\n", "v".repeat(5000));

    private final Random random;

    Requests(long seed) {
        random = new Random(seed);
    }

    /** Any server would give the same reply. So no number gets shorter, as Memcached then pads it or not by chance. */
    String valid() {
        String ending = (random.nextInt(4) == 0 ? " noreply" : "") + pick(List.of("\r\n", "\r\n", " \r\n", "\n"));
        String value = pick(VALUES);
        String item = " " + key() + " " + random.nextInt(3) + " 0 " + value.length();
        String keys =
                IntStream.rangeClosed(0, random.nextInt(8)).mapToObj(_ -> key()).collect(joining(" "));
        return switch (random.nextInt(8)) {
            case 0, 1 -> pick(List.of("set", "add", "replace", "append", "prepend")) + item + ending + value + "\r\n";
            case 2 -> "cas" + item + " 18446744073709551615" + ending + value + "\r\n";
            case 3 -> pick(List.of("incr # 1000", "decr # 0", "touch # 1000")).replace("#", key()) + ending;
            case 4 -> "delete " + key() + pick(List.of("", " 0")) + ending;
            case 5 -> pick(List.of("version\r\n", "gat 1000 " + keys + "\r\n"));
            default -> pick(List.of("get ", " get  ")) + keys + "\r\n";
        };
    }

    /** A valid one with a word or a byte changed, or several. */
    String mangled() {
        String request = valid();
        for (int change = random.nextInt(3); change >= 0; change--) {
            int from = random.nextInt(Math.min(request.length(), 40) + 1);
            int to = Math.min(request.length(), from + random.nextInt(2));
            if (random.nextBoolean()) {
                from = request.lastIndexOf(' ', from) + 1;
                to = from;
                while (to < request.length() && request.charAt(to) > ' ') {
                    to++;
                }
            }
            String word = random.nextInt(5) == 0 ? Character.toString(random.nextInt(256)) : pick(ODD_WORDS);
            request = request.substring(0, from) + word + request.substring(to);
        }
        return request;
    }

    private String key() {
        return pick(List.of("k" + random.nextInt(12), "k" + random.nextInt(12), "\u00ff" + random.nextInt(3), "END"));
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
