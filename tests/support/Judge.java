import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;

/**
 * Reads groups of classes from standard input, and prints a line for each: what happens when its
 * first class is defined and linked in a fresh loader that knows the others. No class is
 * initialised, so none of their code runs.
 */
public final class Judge extends ClassLoader {
    private final SequencedMap<String, byte[]> group = new LinkedHashMap<>();
    private boolean lacksClass;

    private Judge(DataInputStream in, int classes) throws IOException {
        super(getPlatformClassLoader());
        for (int i = 0; i < classes; i++) group.putIfAbsent(in.readUTF(), in.readNBytes(in.readInt()));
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

    private void link() throws Throwable {
        Map.Entry<String, byte[]> first = group.firstEntry();
        Class<?> type = defineClass(null, first.getValue(), 0, first.getValue().length);
        try {
            // Resolving a member links its class, whether or not the member exists.
            MethodHandles.privateLookupIn(type, MethodHandles.lookup()).findStaticGetter(type, "no field", int.class);
        } catch (NoSuchFieldException linked) {
            return;
        } catch (IllegalAccessException failed) {
            throw failed.getCause() == null ? failed : failed.getCause();
        }
    }

    private String judge() {
        try {
            link();
            return "ok\t\t";
        } catch (Throwable error) {
            String verdict = lacksClass && error instanceof NoClassDefFoundError ? "unresolved" : "rejected";
            String message = String.valueOf(error.getMessage()).replaceAll("[^!-~]+", " ");
            return verdict + "\t" + error.getClass().getSimpleName() + "\t" + message;
        }
    }

    public static void main(String[] args) throws IOException {
        DataInputStream in = new DataInputStream(new BufferedInputStream(System.in));
        for (int classes = in.read(); classes > 0; classes = in.read()) {
            System.out.println(new Judge(in, classes).judge());
        }
    }
}
