import java.util.Arrays;

// System.arraycopy and java.util.Arrays.
public class Copying {
    static void copy(Object source, int start, Object target, int at, int count) {
        try {
            System.arraycopy(source, start, target, at, count);
        } catch (RuntimeException e) {
            System.out.println(e);
        }
    }

    public static void main(String[] args) {
        int[] numbers = {5, 3, 9, 1, 7};
        copy(numbers, 0, numbers, 1, 3);
        System.out.println(Arrays.toString(numbers));
        copy(numbers, 3, numbers, 0, 3);
        copy(numbers, 0, numbers, -1, 1);
        copy(numbers, 0, numbers, 0, -1);
        copy(numbers, 0, new long[5], 0, 1);
        copy("text", 0, numbers, 0, 1);
        copy(new String[1], 0, new Object[1], 1, 1);
        double[] reals = {0.0, Double.NaN, -0.0, -1};
        Arrays.sort(reals);
        System.out.println(Arrays.toString(Arrays.copyOf(reals, 5)) + Arrays.toString(Arrays.copyOfRange(numbers, 3, 6)));
        char[][] grid = new char[2][2];
        for (char[] row : grid) Arrays.fill(row, '.');
        System.out.println(Arrays.deepToString(grid) + " " + Arrays.equals(grid[0], grid[1]));
    }
}
