import module java.base;

sealed interface Reading permits Level, Span {}

record Level(long millimetres) implements Reading {}

record Span(Level low, Level high) implements Reading {}

final String unit = "mm";

class Gauge {
    final int limit;

    Gauge(int limit) {
        if (limit <= 0) throw new IllegalArgumentException("limit");
        this.limit = limit;
        super();
    }

    Gauge(String limit) {
        var digits = limit.strip();
        this(Integer.parseInt(digits));
    }
}

/// Describes a reading. Patterns of primitive types are a preview feature.
String describe(Reading reading) {
    return switch (reading) {
        case Level(int small) when small < 10 -> "low";
        case Span(Level(var low), _) when low instanceof byte _ -> "from " + low + unit;
        case Level _, Span _ -> "other";
    };
}

void main() {
    var counts = new TreeMap<String, Integer>();
    for (var _ : List.of(1, 2)) {
        counts.compute(describe(new Level(new Gauge(" 4").limit)), (_, _) -> 1);
    }
    try (var _ = new StringReader("")) {
        IO.println(counts);
    } catch (RuntimeException _) {
        IO.println("none");
    }
}
