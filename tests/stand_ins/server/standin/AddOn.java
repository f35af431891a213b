package standin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/** The jar of a mod or plugin. No code in it is run: its entries under `standin/` say what that code would do. */
record AddOn(String file, Map<String, byte[]> entries) {
    private static final String WRITES = "standin/writes/";
    static volatile boolean hasStrayThread;

    static List<AddOn> in(String folder) {
        File[] files = new File(folder).listFiles(file -> file.isFile() && file.getName().endsWith(".jar"));
        return files == null ? List.of() : Stream.of(files).sorted().map(AddOn::read).toList();
    }

    AddOn nested(String entry) {
        return unpack(entry, entries.getOrDefault(entry, new byte[0]));
    }

    /** Null if there is no such entry. */
    String text(String entry) {
        return entries.containsKey(entry) ? new String(entries.get(entry), UTF_8) : null;
    }

    boolean does(String behaviour) {
        return entries.containsKey("standin/" + behaviour);
    }

    /** Writes its default settings where there are none, and starts its thread. */
    void start() {
        try {
            for (String entry : entries.keySet()) {
                if (!entry.startsWith(WRITES)) continue;
                Path settings = Path.of(entry.substring(WRITES.length())).toAbsolutePath();
                Files.createDirectories(settings.getParent());
                if (Files.notExists(settings)) Files.write(settings, entries.get(entry));
            }
        } catch (IOException problem) {
            throw new UncheckedIOException(problem);
        }
        if (!does("stray_thread")) return;
        hasStrayThread = true;
        Thread.ofPlatform().daemon(false).name("pool-2-thread-1").start(() -> {
            while (true) LockSupport.park();
        });
    }

    private static AddOn read(File file) {
        try {
            return unpack(file.getName(), Files.readAllBytes(file.toPath()));
        } catch (IOException problem) {
            throw new UncheckedIOException(problem);
        }
    }

    private static AddOn unpack(String file, byte[] content) {
        Map<String, byte[]> entries = new HashMap<>();
        try (ZipInputStream jar = new ZipInputStream(new ByteArrayInputStream(content))) {
            for (ZipEntry entry; (entry = jar.getNextEntry()) != null; ) entries.put(entry.getName(), jar.readAllBytes());
        } catch (IOException problem) {
            throw new UncheckedIOException(problem);
        }
        return new AddOn(file, entries);
    }
}
