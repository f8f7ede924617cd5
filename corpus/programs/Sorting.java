import java.util.Arrays;
import java.util.Comparator;

// Comparable and Comparator, through generic code and its bridge methods.
public class Sorting {
    record Person(String name, int age) implements Comparable<Person> {
        public int compareTo(Person other) {
            return name.compareTo(other.name);
        }
    }

    static <T extends Comparable<T>> void insertionSort(T[] items) {
        for (int i = 1; i < items.length; i++) {
            for (int j = i; j > 0 && items[j].compareTo(items[j - 1]) < 0; j--) {
                T held = items[j];
                items[j] = items[j - 1];
                items[j - 1] = held;
            }
        }
        System.out.println(Arrays.toString(items));
    }

    public static void main(String[] args) {
        insertionSort(new Integer[] {3, -1, 200, 7});
        insertionSort(new String[] {"pear", "Fig", "apple"});
        Person[] people = {new Person("C", 30), new Person("A", 30), new Person("B", 20)};
        Arrays.sort(people, Comparator.comparingInt(Person::age).reversed().thenComparing(Person::name));
        System.out.println(Arrays.toString(people));
        Arrays.sort(people);
        System.out.println(Arrays.toString(people));
    }
}
