import java.util.List;

/** Names.class is this class from a generator that forgot to erase the generic type in the call. See make.py. */
public class Names {
    static void remember(List<String> names, String name) {
        names.add(name);
    }
}
