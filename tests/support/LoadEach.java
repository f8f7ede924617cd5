package probe;

/** Loads and links the named classes in turn. For each it prints the name of its only field, or what was thrown. */
public class LoadEach {
    public static void main(String[] names) {
        for (String name : names) {
            try {
                System.out.println(Class.forName(name.replace('/', '.')).getDeclaredFields()[0].getName());
            } catch (Throwable thrown) {
                System.out.println("! ".concat(thrown.toString().split("\n")[0]));
            }
        }
    }
}
