/** The shapes that textbooks use to show how a frame is sized. Compiled with `javac -g --release 17`. */
public class Shapes {
    void sum() {
        int a = 1;
        int b = 2;
        int sum = a + b;
    }

    void parameter(String text) {
        double d = 1.0;
    }

    void mixed() {
        Object o = null;
        double d = 1.0;
        int i = 1;
    }

    int scopes() {
        int a = 1;
        {
            int b = 2;
            a += b;
        }
        int c = 3;
        return a + c;
    }

    static int pinned() {
        {
            byte[] big = new byte[1 << 20];
            big[0] = 1;
        }
        System.gc();
        int later = 0;
        System.gc();
        return later;
    }

    static void unassigned() {
        long a;
        int b;
    }

    Object create() {
        return new Inner("x", "y");
    }

    class Inner {
        Inner(String first) {}

        Inner(String first, String second) {}
    }
}
