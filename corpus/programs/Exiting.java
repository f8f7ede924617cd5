// System.exit ends the run at once, with its status.
public class Exiting {
    public static void main(String[] args) {
        try {
            System.err.println("leaving");
            System.exit(42);
        } finally {
            System.out.println("never");
        }
    }
}
