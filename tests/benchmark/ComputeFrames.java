import java.io.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.*;
import org.objectweb.asm.*;

/**
 * The peer of {@code verify fix --frames}: rewrites jars with ASM's COMPUTE_FRAMES, on all cores.
 *
 * <p>Usage: ComputeFrames OUT_FOLDER CLASS_PATH JAR...
 *
 * <p>The hierarchy comes from class headers, so no class is loaded. A class that ASM cannot finish is
 * copied and counted. Nothing is verified.
 */
public final class ComputeFrames {
    record Header(String superclass, boolean isInterface) {}

    record Place(ZipFile jar, ZipEntry entry) {
        byte[] read() {
            try (var in = jar.getInputStream(entry)) {
                return in.readNBytes((int) entry.getSize());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** An entry's new content, compressed on whichever core made it. */
    record Packed(byte[] name, int crc, int size, byte[] data) {}

    static final Map<String, Place> places = new HashMap<>();
    static final Map<String, Header> headers = new ConcurrentHashMap<>();
    static final AtomicInteger finished = new AtomicInteger(), left = new AtomicInteger();
    static final ThreadLocal<Deflater> deflaters = ThreadLocal.withInitial(() -> new Deflater(6, true));

    static ClassReader reader(byte[] bytes) {
        // An ASM older than the JDK refuses its class version, which says nothing about a header.
        if (bytes[7] > Opcodes.V17) bytes[7] = Opcodes.V17;
        return new ClassReader(bytes);
    }

    static Header header(String name) {
        return headers.computeIfAbsent(name, key -> {
            Place place = places.get(name + ".class");
            try (var in = place == null ? ClassLoader.getPlatformClassLoader().getResourceAsStream(name + ".class") : null) {
                if (place == null && in == null) throw new TypeNotPresentException(name, null);
                ClassReader reader = reader(place == null ? in.readAllBytes() : place.read());
                return new Header(reader.getSuperName(), (reader.getAccess() & Opcodes.ACC_INTERFACE) != 0);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    static String commonSuperclass(String first, String second) {
        if (header(first).isInterface || header(second).isInterface) return "java/lang/Object";
        Set<String> above = new HashSet<>();
        for (String name = first; name != null; name = header(name).superclass) above.add(name);
        while (!above.contains(second)) second = header(second).superclass;
        return second;
    }

    static byte[] finish(byte[] bytes) {
        try {
            byte version = bytes[7];
            var writer = new ClassWriter(version < Opcodes.V1_6 ? ClassWriter.COMPUTE_MAXS : ClassWriter.COMPUTE_FRAMES) {
                @Override protected String getCommonSuperClass(String first, String second) {
                    return commonSuperclass(first, second);
                }
            };
            reader(bytes.clone()).accept(writer, ClassReader.SKIP_FRAMES);
            byte[] result = writer.toByteArray();
            result[7] = version;
            finished.incrementAndGet();
            return result;
        } catch (RuntimeException e) {
            left.incrementAndGet();
            return bytes;
        }
    }

    static Packed pack(Place place) {
        String name = place.entry.getName();
        byte[] content = name.endsWith(".class") ? finish(place.read()) : place.read();
        CRC32 crc = new CRC32();
        crc.update(content);
        Deflater deflater = deflaters.get();
        deflater.reset();
        deflater.setInput(content);
        deflater.finish();
        byte[] data = new byte[content.length + content.length / 1000 + 64];
        data = Arrays.copyOf(data, deflater.deflate(data));
        return new Packed(name.getBytes(java.nio.charset.StandardCharsets.UTF_8), (int) crc.getValue(), content.length, data);
    }

    /** ZipOutputStream would compress on one core. Up to 65,535 entries. */
    static void write(Path path, List<Packed> entries) throws IOException {
        var directory = new ByteArrayOutputStream();
        int offset = 0;
        try (var out = new BufferedOutputStream(Files.newOutputStream(path), 1 << 16)) {
            for (Packed entry : entries) {
                byte[] shared = buffer(26).putShort((short) 20).putShort((short) 0x800).putShort((short) 8).putInt(0x210000)
                    .putInt(entry.crc).putInt(entry.data.length).putInt(entry.size).putInt(entry.name.length).array();
                out.write(buffer(30).putInt(0x04034b50).put(shared).array());
                out.write(entry.name);
                out.write(entry.data);
                directory.write(buffer(46).putInt(0x02014b50).putShort((short) 20).put(shared).putInt(42, offset).array());
                directory.write(entry.name);
                offset += 30 + entry.name.length + entry.data.length;
            }
            directory.writeTo(out);
            short count = (short) entries.size();
            out.write(buffer(22).putInt(0x06054b50).putInt(0).putShort(count).putShort(count).putInt(directory.size()).putInt(offset).array());
        }
    }

    static java.nio.ByteBuffer buffer(int size) {
        return java.nio.ByteBuffer.allocate(size).order(java.nio.ByteOrder.LITTLE_ENDIAN);
    }

    static List<Place> open(String path) throws IOException {
        ZipFile jar = new ZipFile(path);
        List<Place> entries = jar.stream().map(entry -> new Place(jar, entry)).toList();
        for (Place place : entries) places.putIfAbsent(place.entry.getName(), place);
        return entries;
    }

    public static void main(String[] args) throws IOException {
        Path out = Files.createDirectories(Path.of(args[0]));
        Map<Path, List<Place>> jars = new LinkedHashMap<>();
        for (int i = 2; i < args.length; i++) jars.put(out.resolve(Path.of(args[i]).getFileName()), open(args[i]));
        for (String path : args[1].split(File.pathSeparator)) if (!path.isEmpty()) open(path);
        for (var jar : jars.entrySet()) write(jar.getKey(), jar.getValue().parallelStream().map(ComputeFrames::pack).toList());
        System.out.println(finished + " classes finished, " + left + " left");
    }
}
