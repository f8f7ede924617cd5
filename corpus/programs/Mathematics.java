// java.lang.Math, at its corners too.
public class Mathematics {
    public static void main(String[] args) {
        for (double d : new double[] {-2.5, -0.3, -0.0, 0.49999999999999994, 2.5, 1e300, Double.NaN}) {
            System.out.println(Math.floor(d) + " " + Math.ceil(d) + " " + Math.rint(d) + " " + Math.round(d) + " "
                    + Math.round((float) d) + " " + Math.sqrt(d) + " " + Math.signum(d) + " " + Math.abs(d) + " "
                    + Math.min(d, 0.0) + " " + Math.max(d, 0.0));
        }
        System.out.println(Math.pow(2, 10) + " " + Math.pow(-8, 1 / 3.0) + " " + Math.pow(-0.0, -1) + " "
                + Math.pow(-10, 401) + " " + Math.pow(1, Double.NaN) + " " + Math.pow(Double.NaN, 0));
        System.out.println(Math.log(0) + " " + Math.log10(1000) + " " + Math.exp(1000) + " " + Math.cos(0) + " "
                + Math.hypot(3, 4) + " " + Math.toDegrees(Math.PI) + " " + Math.toRadians(90));
        System.out.println(Math.abs(Integer.MIN_VALUE) + " " + Math.floorMod(-7, 3) + " " + Math.floorDiv(-7L, 2));
        try {
            Math.multiplyExact(1 << 20, 1 << 11);
        } catch (ArithmeticException e) {
            System.out.println(e.getMessage());
        }
    }
}
