// The methods of String, and which strings are the same object.
public class Strings {
    public static void main(String[] args) {
        String text = "  Hello, World  ".trim();
        System.out.println(text.length() + " " + text.charAt(4) + " " + text.indexOf('o', 5) + " " + text.hashCode());
        System.out.println(text.substring(7).toUpperCase() + text.replace('l', 'L') + text.replace("lo", "p"));
        System.out.println(text.compareTo("Help") + " " + text.equalsIgnoreCase("hello, world") + " "
                + text.contains("Wor") + " " + text.startsWith("He") + " " + text.lastIndexOf("l") + " " + "".isBlank());
        System.out.println(String.join("|", "a,b,,c,,".split(",")) + String.join("|", " x  y".split("\\s+"))
                + String.join("|", "abc".split("")) + String.join("|", "a1b;c".split("[0-9;]")) + "-".repeat(3));
        String made = new String("same");
        System.out.println((made == "same") + " " + (made.intern() == "same") + " " + (made.trim() == made));
        String face = "\u00e9\ud83d\ude00";
        System.out.println(face + face.length() + " " + (int) face.charAt(1) + " " + face.toUpperCase() + face.charAt(2));
        System.out.println(new String(text.toCharArray(), 1, 4) + String.valueOf(new char[] {'o', 'k'}));
        try {
            text.charAt(12);
        } catch (StringIndexOutOfBoundsException e) {
            System.out.println(e.getMessage());
        }
        try {
            text.substring(5, 2);
        } catch (IndexOutOfBoundsException e) {
            System.out.println(e.getMessage());
        }
    }
}
