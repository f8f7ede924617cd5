// Boxes: their caches, equality, order and hash codes.
public class Boxing {
    public static void main(String[] args) {
        Integer low = 127, alsoLow = 127, high = 128, alsoHigh = 128;
        System.out.println((low == alsoLow) + " " + (high == alsoHigh) + " " + high.equals(alsoHigh));
        Object[] boxes = {true, (byte) -1, 'x', (short) 9, 1, -1L, 1.5f, -0.0};
        for (Object box : boxes) {
            System.out.println(box.getClass().getName() + " " + box + " " + box.hashCode() + " " + box.equals(1));
        }
        Number number = 300.7;
        System.out.println(number.intValue() + " " + number.byteValue() + " " + number.floatValue());
        System.out.println(Double.compare(-0.0, 0.0) + " " + Double.valueOf(Double.NaN).equals(Double.NaN) + " "
                + Character.compare('a', 'z') + " " + high.compareTo(low) + " " + (Boolean.TRUE == boxes[0]));
        System.out.println(Character.isDigit('7') + " " + Character.toUpperCase('q') + " " + Integer.bitCount(-1) + " "
                + Long.numberOfTrailingZeros(0) + " " + Float.floatToIntBits(1f) + " " + Character.digit('f', 16));
        for (int n : new int[] {0, 6, -7}) {
            System.out.println(Integer.rotateLeft(n, 30) + " " + Long.rotateRight(n, 66) + " " + Integer.reverse(n) + " "
                    + Integer.highestOneBit(n) + " " + Long.toUnsignedString(n) + " " + Integer.compareUnsigned(n, 6)
                    + " " + Character.getNumericValue((char) ('4' + 9 * n + 20)));
        }
        Long missing = null;
        try {
            System.out.println(missing + 1);
        } catch (NullPointerException e) {
            System.out.println("unboxed null");
        }
    }
}
