// Times functions from a cold start. Prints a line for each: its name, then nanoseconds.
import java.math.BigInteger;
import java.util.*;
import java.util.function.Supplier;

public class Jvm {
    static volatile Object kept;

    static void record(String name, Supplier<Object> work) {
        long[] times = new long[3000];
        for (int i = 0; i < times.length; i++) {
            long start = System.nanoTime();
            kept = work.get();
            times[i] = System.nanoTime() - start;
        }
        System.out.println(name + " " + Arrays.toString(times).replaceAll("[^0-9 ]", ""));
    }

    public static void main(String[] arguments) {
        List<Integer> keys = new Random(1).ints(300).boxed().toList();
        String text = keys.toString();
        record("sort", () -> Arrays.asList(keys.stream().sorted().toArray()));
        record("tree", () -> new TreeSet<>(keys));
        record("hash", () -> new HashSet<>(keys));
        record("regex", () -> text.substring(0, 600).split(",\\s+"));
        record("power", () -> BigInteger.valueOf(12345).pow(900));
        record("format", () -> String.format("%d %s %.3f", 1, "two", 3.0));
    }
}
