// finally on every way out of a block, and monitors.
public class Finally {
    static int overridden() {
        try {
            throw new IllegalStateException();
        } finally {
            return 2;
        }
    }

    static long kept() {
        long value = 1;
        try {
            return value;
        } finally {
            value = 5;
        }
    }

    public static void main(String[] args) {
        System.out.println(overridden() + " " + kept());
        for (int i = 0; i < 4; i++) {
            try {
                try {
                    if (i == 0) continue;
                    if (i == 3) break;
                    synchronized (args) {
                        if (i == 1) throw new Error("inner");
                    }
                } finally {
                    System.out.println("finally " + i);
                }
            } catch (ArithmeticException | Error e) {
                System.out.println(e);
            }
        }
    }
}
