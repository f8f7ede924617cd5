// StringBuilder, and concatenation of every type.
public class Builders {
    public static void main(String[] args) {
        StringBuilder text = new StringBuilder("x");
        text.append(1).append(2L).append(1.5f).append(2.5).append(true).append('c').append((Object) null);
        System.out.println(text);
        text.insert(0, 42).reverse().deleteCharAt(1).delete(3, 6).replace(0, 1, "ab").setCharAt(2, '_');
        text.setLength(8);
        System.out.println(text + " " + text.length() + " " + text.charAt(0) + " " + text.indexOf("_"));
        System.out.println(new StringBuilder("a\ud83d\ude00b").reverse());
        byte small = -3;
        short middling = 300;
        char letter = 'q';
        String none = null;
        System.out.println("\1" + small + "\2" + middling + letter + (letter + 1) + none + (small < 0) + 1e-4f * small);
        for (int attempt = 0; attempt < 4; attempt++) {
            try {
                switch (attempt) {
                    case 0 -> text.charAt(8);
                    case 1 -> text.insert(9, "x");
                    case 2 -> text.delete(9, 20);
                    default -> text.setLength(-1);
                }
            } catch (IndexOutOfBoundsException e) {
                System.out.println(e);
            }
        }
    }
}
