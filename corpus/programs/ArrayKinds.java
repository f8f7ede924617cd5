// Arrays of every type and of several dimensions.
public class ArrayKinds {
    public static void main(String[] args) {
        boolean[] flags = new boolean[2];
        byte[] bytes = {127};
        char[] chars = {'a'};
        short[] shorts = {32767};
        long[] longs = new long[1];
        float[] floats = new float[1];
        double[] doubles = {0.5};
        flags[1] = true;
        long before = longs[0]++;
        bytes[0]++;
        chars[0] += 2;
        int after = ++shorts[0];
        floats[0] -= 1;
        doubles[0] *= 3;
        System.out.println(flags[0] + " " + flags[1] + " " + bytes[0] + chars[0] + after + " " + before + longs[0]
                + floats[0] + " " + doubles[0]);
        int[][][] cube = new int[2][3][];
        cube[1][2] = new int[] {4, 5};
        int[] copy = cube[1][2].clone();
        copy[0] = 9;
        System.out.println(cube[0][0] + " " + cube[1][2][0] + " " + copy[0] + " " + cube[1].length);
        Object any = cube;
        System.out.println((any instanceof Object[][]) + " " + (any instanceof Cloneable[]) + " "
                + (any instanceof long[][][]) + " " + any.getClass().getName() + " " + any.getClass().getSimpleName());
    }
}
