// Virtual dispatch, super calls, hidden fields and private methods.
public class Inheritance {
    abstract static class Animal {
        String kind = "animal";

        Animal() {
            System.out.println("constructing " + sound());
        }

        abstract String sound();

        private String secret() {
            return "animal's";
        }

        String describe() {
            return getClass().getSimpleName() + " says " + sound() + ", " + secret();
        }
    }

    static class Dog extends Animal {
        String kind = "dog";
        String noise = new String("woof");

        String sound() {
            return noise;
        }

        String secret() {
            return "dog's";
        }
    }

    static class Puppy extends Dog implements Cloneable {
        String sound() {
            return super.sound() + "!";
        }

        Puppy twin() throws CloneNotSupportedException {
            return (Puppy) clone();
        }
    }

    public static void main(String[] args) throws Exception {
        for (Animal animal : new Animal[] {new Dog(), new Puppy().twin()}) {
            System.out.println(animal.describe() + " " + animal.kind + " " + ((Dog) animal).kind);
        }
    }
}
