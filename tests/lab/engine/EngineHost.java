import io.debezium.DebeziumException;
import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.format.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Executors;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jboss.logmanager.formatters.JsonFormatter;
import org.jboss.logmanager.formatters.PatternFormatter;
import org.jboss.logmanager.handlers.ConsoleHandler;

/**
 * Stands in for Debezium Server around the real engine, and logs through the library that Debezium Server uses.
 *
 * Arguments: the engine's properties, `json` or `plain` for the log, and the sink's folder. The sink appends each key
 * to `keys` there. It hangs while the folder has a file `hang`, and gives up if the folder is missing.
 */
public class EngineHost {
    public static void main(String[] arguments) throws IOException {
        logAs(arguments[1]);
        Properties properties = new Properties();
        properties.load(Files.newBufferedReader(Path.of(arguments[0])));
        Path sink = Path.of(arguments[2]);
        DebeziumEngine<ChangeEvent<String, String>> engine = DebeziumEngine.create(Json.class)
                .using(properties)
                .using(EngineHost::completed)
                .notifying((records, committer) -> deliver(records, committer, sink))
                .build();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> close(engine)));
        Executors.newSingleThreadExecutor().execute(() -> {
            try {
                engine.run();
            } finally {
                // While it is being shut down, this waits for that to end.
                System.exit(1);
            }
        });
    }

    private static void close(DebeziumEngine<?> engine) {
        try {
            engine.close();
        } catch (IOException | IllegalStateException alreadyStopped) {
            Logger.getLogger("io.debezium.server.DebeziumServer").info("The engine had stopped already");
        }
    }

    private static void logAs(String format) {
        var layout = new PatternFormatter("%d{yyyy-MM-dd HH:mm:ss,SSS} %-5p [%c{3.}] (%t) %s%e%n");
        Logger root = Logger.getLogger("");
        for (var handler : root.getHandlers()) {
            root.removeHandler(handler);
        }
        root.addHandler(new ConsoleHandler(format.equals("json") ? new JsonFormatter() : layout));
    }

    private static void completed(boolean success, String message, Throwable error) {
        String line = "Connector completed: success = '" + success + "', message = '" + message + "', error = '" + error + "'";
        Logger.getLogger("io.debezium.server.ConnectorLifecycle").log(success ? Level.INFO : org.jboss.logmanager.Level.ERROR, line, error);
    }

    private static void deliver(List<ChangeEvent<String, String>> records,
            DebeziumEngine.RecordCommitter<ChangeEvent<String, String>> committer, Path sink) throws InterruptedException {
        for (ChangeEvent<String, String> record : records) {
            while (Files.exists(sink.resolve("hang"))) {
                Thread.sleep(200);
            }
            try {
                Files.writeString(sink.resolve("keys"), record.key() + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            } catch (IOException cause) {
                throw new DebeziumException("The sink did not take the event", cause);
            }
            committer.markProcessed(record);
        }
        committer.markBatchFinished();
    }
}
