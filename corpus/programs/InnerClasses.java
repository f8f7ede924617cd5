// Inner, local and anonymous classes.
public class InnerClasses {
    private int count;

    class Counter {
        int next() {
            return ++count;
        }
    }

    public static void main(String[] args) {
        InnerClasses outer = new InnerClasses();
        Counter counter = outer.new Counter();
        long captured = 40;
        class Local {
            long total() {
                return captured + counter.next();
            }
        }
        Runnable anonymous = new Runnable() {
            public void run() {
                System.out.println(new Local().total() + " [" + getClass().getSimpleName() + "] " + getClass().getName());
            }
        };
        anonymous.run();
        anonymous.run();
        System.out.println(outer.count + " " + Local.class.getSimpleName());
    }
}
