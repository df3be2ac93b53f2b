import java.io.*;
import java.util.*;

/** The lines on which each word occurs. */
final class Index<T extends Comparable<? super T>> {
    enum Case { KEEP, FOLD }

    private static final int[] SEEDS = {0x9E37_79B9, 0b1011, 017};
    private final Map<String, List<Integer>> lines = new TreeMap<>();

    void read(Reader source, Case mode) throws IOException {
        try (var reader = new BufferedReader(source)) {
            String line;
            next:
            for (int number = 1; (line = reader.readLine()) != null; number++) {
                for (String word : line.split("\\s+")) {
                    if (word.isEmpty() || word.charAt(0) == '#') continue next;
                    switch (mode) {
                        case FOLD:
                            word = word.toLowerCase();
                            break;
                        default:
                    }
                    lines.computeIfAbsent(word, key -> new ArrayList<>()).add(number);
                }
            }
        } catch (IllegalStateException | UncheckedIOException e) {
            throw new IOException(e);
        }
    }

    @Override
    public int hashCode() {
        long hash = (long) lines.size() << 32;
        int i = 0;
        do {
            hash ^= (hash >>> 7) + SEEDS[i];
        } while (++i < SEEDS.length);
        return hash > 0 ? (int) (hash >> 1) : ~i;
    }
}
