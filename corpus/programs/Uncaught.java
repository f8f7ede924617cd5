// An exception that nothing catches ends the run with status 1.
public class Uncaught {
    static void descend(int depth) {
        if (depth == 0) throw new UnsupportedOperationException("bottom");
        descend(depth - 1);
    }

    public static void main(String[] args) {
        System.out.println("before");
        try {
            descend(2);
        } catch (RuntimeException e) {
            throw new IllegalStateException("wrapped", e);
        }
    }
}
