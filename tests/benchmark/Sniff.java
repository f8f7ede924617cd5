import java.io.*;
import java.net.URI;
import java.nio.file.*;
import java.util.*;
import java.util.stream.*;
import org.codehaus.mojo.animal_sniffer.*;
import org.codehaus.mojo.animal_sniffer.logging.PrintWriterLogger;
import org.objectweb.asm.*;

/**
 * Animal Sniffer as its Maven plugin runs it: classes of the inputs are listed and ignored, and every other
 * reference is held against a signature file.
 *
 * <p>Usage: "Sniff build SIGNATURE" describes this JDK's java.* modules; "Sniff check SIGNATURE JAR..." checks.
 */
public final class Sniff {
    static final PrintWriterLogger LOG = new PrintWriterLogger(System.out);

    public static void main(String[] args) throws IOException {
        if (args[0].equals("build")) {
            build(args[1]);
            return;
        }
        File[] jars = Arrays.stream(args).skip(2).map(File::new).toArray(File[]::new);
        ClassListBuilder own = new ClassListBuilder(LOG);
        own.process(jars);
        try (InputStream signature = new FileInputStream(args[1])) {
            SignatureChecker checker = new SignatureChecker(signature, own.getPackages(), LOG);
            checker.setSourcePath(List.of());
            checker.process(jars);
        }
    }

    static void build(String signature) throws IOException {
        var builder = new SignatureBuilder(new FileOutputStream(signature), LOG) {
            void add(Path file) throws IOException {
                process(file.toString(), new ByteArrayInputStream(asJava8(Files.readAllBytes(file))));
            }
        };
        try (Stream<Path> files = Files.walk(FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules"))) {
            for (Path file : files.filter(f -> f.toString().matches("/modules/java\\..*/[^-]*\\.class")).toList()) {
                builder.add(file);
            }
        }
        builder.close();
    }

    /** Debian's Animal Sniffer refuses nests, records and sealed classes, but needs only the members. */
    static byte[] asJava8(byte[] bytes) {
        bytes[7] = Opcodes.V1_8;
        ClassWriter writer = new ClassWriter(0);
        new ClassReader(bytes).accept(new ClassVisitor(Opcodes.ASM9, writer) {
            @Override public void visitNestHost(String host) {}

            @Override public void visitNestMember(String member) {}

            @Override public void visitPermittedSubclass(String subclass) {}

            @Override public RecordComponentVisitor visitRecordComponent(String name, String type, String signature) {
                return null;
            }

            @Override public void visit(int version, int flags, String name, String signature, String parent, String[] others) {
                super.visit(version, flags & ~Opcodes.ACC_RECORD, name, signature, parent, others);
            }
        }, ClassReader.SKIP_CODE);
        return writer.toByteArray();
    }
}
