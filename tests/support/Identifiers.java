/** Prints the release, and then a letter for each code point: whether it starts an identifier, follows or neither. */
public final class Identifiers {
    public static void main(String[] args) {
        StringBuilder roles = new StringBuilder();
        for (int code = 0; code <= Character.MAX_CODE_POINT; code++) {
            roles.append(Character.isJavaIdentifierStart(code) ? 'S' : Character.isJavaIdentifierPart(code) ? 'f' : '-');
        }
        System.out.println(System.getProperty("java.specification.version").replace("1.", "") + " " + roles);
    }
}
