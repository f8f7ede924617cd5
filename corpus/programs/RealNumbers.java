// NaN, the infinities, signed zero and float rounding.
public class RealNumbers {
    public static void main(String[] args) {
        float[] floats = {Float.NaN, Float.NEGATIVE_INFINITY, -0f, 0f, 0.1f, 1f, 2f, Float.MAX_VALUE};
        for (float a : floats) {
            for (float b : floats) {
                System.out.println((a + b) + " " + (a - b) + " " + a * b + " " + a / b + " " + a % b + " " + -a + " "
                        + (a < b) + " " + (a > b) + " " + (a == b));
            }
        }
        double[] doubles = {Double.NaN, Double.POSITIVE_INFINITY, -0.0, 0.0, 1.0, -5.5, Double.MIN_VALUE};
        for (double a : doubles) {
            for (double b : doubles) {
                System.out.println((a + b) + " " + (a - b) + " " + a * b + " " + a / b + " " + a % b + " " + -a + " "
                        + (a <= b) + " " + (a >= b) + " " + (a != b));
            }
        }
    }
}
