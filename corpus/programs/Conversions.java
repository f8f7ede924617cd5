// Narrowing, saturating and rounding conversions.
public class Conversions {
    public static void main(String[] args) {
        for (int n : new int[] {-129, -1, 200, 40000, 16777217, Integer.MAX_VALUE}) {
            System.out.println((byte) n + " " + (int) (char) n + " " + (short) n + " " + (long) n + " " + (float) n
                    + " " + (double) n);
        }
        // The second lies just above the midpoint of two floats, which the nearest double hides.
        for (long n : new long[] {Long.MIN_VALUE, (1L << 60) + (1L << 36) + 1, 1L << 31, Long.MAX_VALUE}) {
            System.out.println((int) n + " " + (float) n + " " + (double) n);
        }
        for (double d : new double[] {Double.NaN, -1e300, -2.9, 1e-50, 3e9, 9.3e18, 1 / 3.0}) {
            float f = (float) d;
            System.out.println((int) d + " " + (long) d + " " + f + " " + (int) f + " " + (long) f + " " + (double) f);
        }
    }
}
