/** Timed.class is this class after a careless agent has put a counter in slot 1. See make.py. */
public class Timed {
    static long twice(long value) {
        return value + value;
    }
}
