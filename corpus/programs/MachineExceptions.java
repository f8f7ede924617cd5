// The exceptions that the JVM itself throws, and their messages.
public class MachineExceptions {
    int field;

    static void attempt(int which, int zero, MachineExceptions none) {
        Object[] strings = new String[1];
        Object own = new MachineExceptions();
        Object text = "text";
        switch (which) {
            case 0 -> System.out.println(1 / zero);
            case 1 -> System.out.println(1L % zero);
            case 2 -> System.out.println(strings[zero - 1]);
            case 3 -> strings[0] = 1;
            case 4 -> System.out.println(new int[1][zero - 2].length);
            case 5 -> System.out.println((Integer) text);
            case 6 -> System.out.println((String) own);
            case 7 -> System.out.println(((int[]) own).length);
            case 8 -> none.field++;
            case 9 -> none.toString();
            default -> throw null;
        }
    }

    public static void main(String[] args) {
        for (int which = 0; which <= 10; which++) {
            try {
                attempt(which, 0, null);
            } catch (NullPointerException e) {
                System.out.println("null at " + which);
            } catch (RuntimeException e) {
                System.out.println(e);
            }
        }
    }
}
