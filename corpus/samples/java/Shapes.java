package demo.shapes;

import static java.lang.Math.PI;

import java.util.*;

public class Shapes {
    sealed interface Shape permits Circle, Box {}

    record Circle(double radius) implements Shape {
        Circle {
            if (radius < 0) throw new IllegalArgumentException("radius: " + radius);
        }
    }

    record Box(double width, double height) implements Shape {}

    static double area(Shape shape) {
        return switch (shape) {
            case Circle c when c.radius() == 0 -> 0;
            case Circle c -> PI * c.radius() * c.radius();
            case Box(double width, var height) -> {
                double area = width * height;
                yield area;
            }
        };
    }

    public static void main(String... args) {
        List<Shape> shapes = new ArrayList<>(List.of(new Circle(1.5), new Box(2, 3e1)));
        shapes.sort(Comparator.comparingDouble(Shapes::area));
        shapes.forEach(shape -> System.out.printf("""
            %s has the area %.2f
            """, shape, area(shape)));
    }
}
