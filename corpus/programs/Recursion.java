// Deep recursion works, and endless recursion can be caught.
public class Recursion {
    record Link(Link next) {
        @Override
        public String toString() {
            return "(" + next + ")";
        }
    }

    static long sum(int n) {
        return n == 0 ? 0 : n + sum(n - 1);
    }

    static int fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    static void forever() {
        forever();
    }

    public static void main(String[] args) {
        System.out.println(sum(3000) + " " + fibonacci(12));
        try {
            forever();
        } catch (StackOverflowError e) {
            System.out.println(e);
        }
        Link chain = null;
        for (int i = 0; i < 400; i++) chain = new Link(chain);
        System.out.println(chain.toString().length());
    }
}
