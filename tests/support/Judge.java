import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Prints its release. Then it reads groups of classes from standard input, and prints a line for each:
 * what happens when its first class is defined and linked in a fresh loader that knows the others.
 * A form feed stands for each line break in the error's message.
 * No class is initialised, so none of their code runs, unless a group asks for its run() method.
 * It is written in Java 8, so that every release can run it.
 */
public final class Judge extends ClassLoader {
    private final Map<String, byte[]> group = new LinkedHashMap<>();
    private boolean lacksClass;

    private Judge(DataInputStream in, int classes) throws IOException {
        super(getSystemClassLoader().getParent());
        for (int i = 0; i < classes; i++) {
            String name = in.readUTF();
            byte[] bytes = new byte[in.readInt()];
            in.readFully(bytes);
            group.putIfAbsent(name, bytes);
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] bytes = group.get(name.replace('.', '/'));
        if (bytes == null) {
            lacksClass = true;
            throw new ClassNotFoundException(name);
        }
        return defineClass(name, bytes, 0, bytes.length);
    }

    private Class<?> link() throws Throwable {
        byte[] first = group.values().iterator().next();
        Class<?> type = defineClass(null, first, 0, first.length);
        try {
            // Resolving a member links its class, whether or not the member exists.
            trusted().findStaticGetter(type, "no field", int.class);
        } catch (NoSuchFieldException linked) {
            return type;
        } catch (IllegalAccessException failed) {
            throw failed.getCause() == null ? failed : failed.getCause();
        }
        return type;
    }

    private static MethodHandles.Lookup trusted() throws ReflectiveOperationException {
        MethodHandles.lookup();
        Field lookup = MethodHandles.Lookup.class.getDeclaredField("IMPL_LOOKUP");
        lookup.setAccessible(true);
        return (MethodHandles.Lookup) lookup.get(null);
    }

    private String judge(boolean runs) {
        try {
            Class<?> type = link();
            if (runs) trusted().findStatic(type, "run", MethodType.methodType(void.class)).invokeExact();
            return "ok\t\t";
        } catch (Throwable error) {
            String verdict = lacksClass && error instanceof NoClassDefFoundError ? "unresolved" : "rejected";
            String message = String.valueOf(error.getMessage()).replaceAll("[^ -~\n]", "?").replace('\n', '\f');
            return verdict + "\t" + error.getClass().getSimpleName() + "\t" + message;
        }
    }

    public static void main(String[] args) throws IOException {
        System.out.println(System.getProperty("java.specification.version").replace("1.", ""));
        DataInputStream in = new DataInputStream(new BufferedInputStream(System.in));
        for (int classes = in.read(); classes > 0; classes = in.read()) {
            System.out.println(new Judge(in, classes).judge(in.readBoolean()));
        }
    }
}
