import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.sink.SinkConnector;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTask;

/** A sink connector that appends each record's key to the file named by `file`, and fails when it cannot. */
public class FileSink extends SinkConnector {
    private Map<String, String> settings;

    @Override public String version() { return "1"; }
    @Override public void start(Map<String, String> given) { settings = given; }
    @Override public void stop() {}
    @Override public Class<Writer> taskClass() { return Writer.class; }
    @Override public List<Map<String, String>> taskConfigs(int count) { return Collections.nCopies(count, settings); }
    @Override public ConfigDef config() { return new ConfigDef(); }

    public static class Writer extends SinkTask {
        private Path file;

        @Override public String version() { return "1"; }
        @Override public void start(Map<String, String> given) { file = Path.of(given.get("file")); }
        @Override public void stop() {}

        @Override
        public void put(Collection<SinkRecord> records) {
            List<String> keys = records.stream().map(record -> String.valueOf(record.key())).toList();
            try {
                Files.write(file, keys, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            } catch (IOException error) {
                throw new ConnectException("Cannot write to " + file, error);
            }
        }
    }
}
