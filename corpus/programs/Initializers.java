// When static initializers run, and what happens when one fails.
public class Initializers {
    static int note(String what) {
        System.out.println(what);
        return 1;
    }

    interface Plain {
        int VALUE = note("Plain");
    }

    interface WithDefault {
        int OTHER = note("WithDefault");

        default void method() {}
    }

    static class Parent {
        static int inherited = note("Parent");
        int early = note("Parent field");
    }

    static class Child extends Parent implements Plain, WithDefault {
        static final String CONSTANT = "constant";
        static int own = note("Child");
        int late = note("Child field");
    }

    static class Broken {
        static int value = 1 / (note("Broken") - 1);
    }

    public static void main(String[] args) {
        note(Child.CONSTANT + new Child[1].length);
        note("read " + Child.inherited);
        new Child();
        note("read " + Child.VALUE);
        for (int attempt = 0; attempt < 2; attempt++) {
            try {
                note("read " + Broken.value);
            } catch (ExceptionInInitializerError e) {
                note(e + " " + e.getCause());
            } catch (NoClassDefFoundError e) {
                note(e.getMessage());
            }
        }
    }
}
