// A loop of int arithmetic, which the benchmark times. The argument is the number of rounds.
public class IntegerLoop {
    static int checksum(int rounds) {
        int sum = 0;
        for (int i = 0; i < rounds; i++) {
            sum = (sum * 31 + i) ^ (sum >>> 7);
            if (i % 3 == 0) sum -= i & 0xFF;
        }
        return sum;
    }

    public static void main(String[] args) {
        System.out.println(checksum(args.length > 0 ? Integer.parseInt(args[0]) : 1000));
    }
}
