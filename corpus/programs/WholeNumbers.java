// Wrap-around, division, shifts and bits, on ints and longs.
public class WholeNumbers {
    public static void main(String[] args) {
        int[] ints = {Integer.MIN_VALUE, -7, -1, 2, 33, Integer.MAX_VALUE};
        for (int a : ints) {
            for (int b : ints) {
                System.out.println((a + b) + " " + (a - b) + " " + a * b + " " + a / b + " " + a % b + " " + -a + " "
                        + (a << b) + " " + (a >> b) + " " + (a >>> b) + " " + (a & b) + " " + (a | b) + " " + (a ^ b));
            }
        }
        long[] longs = {Long.MIN_VALUE, -1, 65, 1L << 40, Long.MAX_VALUE};
        for (long a : longs) {
            for (long b : longs) {
                System.out.println((a + b) + " " + (a - b) + " " + a * b + " " + a / b + " " + a % b + " " + -a + " "
                        + (a << b) + " " + (a >> b) + " " + (a >>> b) + " " + (a & b) + " " + (a | b) + " " + (a ^ b)
                        + " " + (a < b));
            }
        }
        int counter = Integer.MAX_VALUE;
        counter += 1000;
        System.out.println(counter);
    }
}
