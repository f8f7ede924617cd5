// Dense and sparse switches, and strings whose hash codes collide.
public class Switches {
    public static void main(String[] args) {
        for (int key : new int[] {Integer.MIN_VALUE, -1, 0, 1, 2, 3, 1000}) {
            switch (key) {
                case -1: System.out.print("minus ");
                case 0: System.out.print("falls "); break;
                case 2: System.out.print("two "); break;
                default: System.out.print("default ");
            }
            System.out.println(switch (key) {
                case Integer.MIN_VALUE -> "least";
                case 1, 1000 -> "listed";
                default -> "unlisted";
            });
        }
        for (String word : new String[] {"Aa", "BB", "C#"}) {
            System.out.println(switch (word) {
                case "Aa" -> 1;
                case "BB" -> 2;
                default -> 0;
            });
        }
    }
}
