// How numbers are written and read.
public class NumberText {
    public static void main(String[] args) {
        for (double d : new double[] {100, 1e7, 9999999.5, 0.001, 0.00099, 2e23, 1e23, 4.9e-324, 2e-323, 0.1 + 0.2}) {
            System.out.println(d);
        }
        for (float f : new float[] {1e10f, 1.4e-45f, 0.001f, 33554432f, 1.17549435e-38f, 7.038531e-26f}) {
            System.out.println(f);
        }
        System.out.println(Integer.toBinaryString(-5) + " " + Long.toHexString(-255) + " " + Integer.toString(-35, 36));
        System.out.println(Double.parseDouble(" -1.5e3d ") + " " + Float.parseFloat("1.00000017881393421514957253748"));
        for (String text : new String[] {"+12", "-2147483648", "2147483648", "", "1_0", " 1", null}) {
            try {
                System.out.println(Integer.parseInt(text));
            } catch (NumberFormatException e) {
                System.out.println(e.getMessage());
            }
        }
        for (String text : new String[] {"", "1.2.3", "inf", "NaN", "1e999"}) {
            try {
                System.out.println(Double.parseDouble(text));
            } catch (NumberFormatException e) {
                System.out.println(e.getMessage());
            }
        }
    }
}
