// Enums: constants with bodies, valueOf and switches.
public class Enums {
    enum Operation {
        PLUS("+") {
            int apply(int a, int b) {
                return a + b;
            }
        },
        TIMES("*") {
            int apply(int a, int b) {
                return a * b;
            }
        };

        final String symbol;

        Operation(String symbol) {
            this.symbol = symbol;
        }

        abstract int apply(int a, int b);
    }

    public static void main(String[] args) {
        for (Operation operation : Operation.values()) {
            String word = switch (operation) {
                case PLUS -> "sum";
                case TIMES -> "product";
            };
            System.out.println(operation + operation.symbol + operation.ordinal() + word + operation.apply(6, 7));
        }
        System.out.println(Operation.valueOf("TIMES").compareTo(Operation.PLUS));
        switch (Operation.TIMES) {
            case PLUS -> System.out.println("plus");
            case Operation other -> System.out.println(other.name() + other.getDeclaringClass().getSimpleName());
        }
        try {
            Operation.valueOf("MINUS");
        } catch (IllegalArgumentException e) {
            System.out.println(e.getMessage());
        }
    }
}
