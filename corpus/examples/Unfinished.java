/** Unfinished.class is this class with both limits 0 and no frames, as a lazy generator writes it. See make.py. */
public class Unfinished {
    static int max(int a, int b) {
        return a > b ? a : b;
    }
}
