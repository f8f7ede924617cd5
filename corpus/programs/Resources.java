// try-with-resources, suppressed exceptions and causes.
public class Resources {
    static class Failure extends Exception {
        Failure(String message, Throwable cause) {
            super(message, cause);
        }

        @Override
        public String getMessage() {
            return "<" + super.getMessage() + ">";
        }
    }

    record Door(String name) implements AutoCloseable {
        public void close() throws java.io.IOException {
            System.out.println("closing " + name);
            if (name.equals("back")) throw new java.io.IOException("stuck");
        }
    }

    public static void main(String[] args) {
        try (Door front = new Door("front"); Door back = new Door("back")) {
            throw new Failure("body", new RuntimeException(new IllegalArgumentException("root")));
        } catch (Exception e) {
            for (Throwable link = e; link != null; link = link.getCause()) System.out.println(link);
            System.out.println(e.getSuppressed().length + " " + e.getSuppressed()[0]);
        }
        assert args.length > 0 : "assertions are off";
        System.out.println(new AssertionError("detail").initCause(null).getMessage());
    }
}
