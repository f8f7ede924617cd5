// String.format and printf.
public class Formatting {
    public static void main(String[] args) {
        System.out.printf("%d|%5d|%-5d|%05d|%+d|%,d|%x|%X|%o%n", 1, 42, 42, -42, 7, 1234567890123L, -1, 255, 8);
        System.out.printf("%.2f|%8.3f|%-8.1f|%08.2f|%,.0f|%f%n", 0.125, Math.PI, 2.25, -1.005, 1e9, 0.1f);
        System.out.printf("%e|%.1e|%.2E|%f|%+f|%.1f%n", 12345.678, 0.0, 9.999e-7, Double.NaN, 1 / 0.0, -0.0);
        System.out.println(String.format("%s|%6s|%-6s|%.2s|%S|%c|%b|%b|%%", null, "ab", 1.5, "xyz", "up", 'c', 0, null));
        System.out.println("%2$s %1$s %s".formatted("a", "b"));
        try {
            System.out.println(String.format("%d", "text"));
        } catch (IllegalArgumentException e) {
            System.out.println(e);
        }
        try {
            System.out.println(String.format("%s %s", "one"));
        } catch (IllegalArgumentException e) {
            System.out.println(e);
        }
    }
}
