// Default, static and private interface methods, and the most specific of several.
public class Interfaces {
    interface Greeter {
        default String greet() {
            return prefix() + name();
        }

        private String prefix() {
            return "hello ";
        }

        String name();

        static Greeter anonymous() {
            return () -> "stranger";
        }
    }

    interface Loud extends Greeter {
        default String greet() {
            return Greeter.super.greet().toUpperCase();
        }
    }

    interface Quiet extends Greeter {}

    static class Named {
        public String name() {
            return "named";
        }
    }

    static class Diamond extends Named implements Quiet, Loud {}

    public static void main(String[] args) {
        Quiet diamond = new Diamond();
        System.out.println(diamond.greet() + ", " + Greeter.anonymous().greet() + ", " + (diamond instanceof Loud));
        CharSequence text = "text";
        System.out.println(text.length() + " " + Loud.class + " " + (text instanceof Comparable));
    }
}
