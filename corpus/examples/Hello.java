public class Hello {
    static long sum(int[] values) {
        long total = 0;
        for (int value : values) {
            total += value;
        }
        return total;
    }

    public static void main(String[] args) {
        System.out.println("Hello, " + sum(new int[] {20, 22}));
    }
}
