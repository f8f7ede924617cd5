// Pattern matching on sealed types, with guards and deconstruction.
public class Patterns {
    sealed interface Shape {}

    record Circle(double radius) implements Shape {}

    record Box(int width, int height) implements Shape {}

    static String describe(Object value) {
        return switch (value) {
            case null -> "nothing";
            case Box(int width, int height) when width == height -> "square " + width;
            case Box box -> "box " + box.width() * box.height();
            case Circle(double radius) -> "circle " + radius;
            case Integer number when number > 9 -> "large";
            case int[] numbers -> numbers.length + " numbers";
            default -> value instanceof String text ? text : "other";
        };
    }

    public static void main(String[] args) {
        Object[] values = {null, new Box(2, 2), new Box(2, 3), new Circle(1), 10, 9, new int[2], "text"};
        for (Object value : values) System.out.println(describe(value));
        Character letter = 'b';
        System.out.println(switch (letter) {
            case 'a' -> 1;
            case 'b' -> 2;
            case Character other -> 3;
        });
    }
}
