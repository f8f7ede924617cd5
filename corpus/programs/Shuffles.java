// Assignments used as values, which is where javac shuffles the stack.
public class Shuffles {
    int narrow;
    long wide;
    static double shared;

    static long ignored() {
        return 1;
    }

    public static void main(String[] args) {
        Shuffles it = new Shuffles();
        int[] ints = new int[1];
        long[] longs = new long[1];
        int a = ints[0] = it.narrow = 3;
        long b = longs[0] = it.wide = 4;
        double c = shared = 0.5;
        ignored();
        System.out.println(a + " " + b + " " + c + " " + it.wide++ + " " + longs[0]-- + " " + (ints[0] <<= 2));
    }
}
