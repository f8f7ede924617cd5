import java.util.Objects;

// Records and the methods that are made for them.
public class Records {
    record Point(int x, double y) {
        Point {
            if (x < 0) throw new IllegalArgumentException("negative");
        }
    }

    record Label(String text, Point at, char mark, boolean shown, long id) {}

    record Nothing() {}

    public static void main(String[] args) {
        Label label = new Label(null, new Point(1, Double.NaN), '*', true, 1L << 40);
        Label same = new Label(null, new Point(1, Double.NaN), '*', true, 1L << 40);
        System.out.println(label + " " + label.hashCode() + " " + label.equals(same) + " " + label.equals(null));
        System.out.println(new Nothing() + " " + new Point(0, 0.0).equals(new Point(0, -0.0)));
        System.out.println(Objects.hash(1, "a", null) + " " + Objects.equals(label, same) + " " + label.at().x());
    }
}
