import java.util.function.*;

// Lambdas and each kind of method reference, with the conversions between their types.
public class Lambdas {
    final int base;

    Lambdas(int base) {
        this.base = base;
    }

    IntUnaryOperator adder(long extra) {
        return n -> (int) (n + base + extra);
    }

    static double half(double number) {
        return number / 2;
    }

    public static void main(String[] args) {
        Function<Integer, Lambdas> make = Lambdas::new;
        System.out.println(make.apply(10).adder(5).applyAsInt(1));
        Function<String, Integer> length = String::length;
        Function<Integer, Double> halve = Lambdas::half;
        System.out.println(length.andThen(halve).apply("seven") + " " + halve.compose(length).apply("four"));
        BinaryOperator<Long> sum = Long::sum;
        Supplier<String> bound = "bound"::toUpperCase;
        IntFunction<int[]> array = int[]::new;
        Consumer<Object> print = System.out::println;
        print.andThen(print).accept(sum.apply(1L, 2L) + bound.get() + array.apply(3).length);
        Predicate<String> empty = String::isEmpty;
        System.out.println(empty.negate().and(text -> text.length() < 3).test("ab") + " " + Function.identity().apply(1));
        Runnable marked = (Runnable & java.io.Serializable) () -> print.accept("marked");
        marked.run();
        try {
            ((Function) length).apply(1);
        } catch (ClassCastException e) {
            System.out.println(marked instanceof java.io.Serializable);
        }
    }
}
