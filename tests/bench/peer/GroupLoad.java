import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * Arguments: BOOTSTRAP GROUPS PARTITIONS_EACH ROUNDS. Each group has a topic of its own. In each round of five
 * seconds every partition gets two records, and every group commits those of the round before.
 */
public class GroupLoad {
    public static void main(String[] arguments) throws Exception {
        String bootstrap = arguments[0];
        int groups = Integer.parseInt(arguments[1]);
        int partitions = Integer.parseInt(arguments[2]);
        int rounds = Integer.parseInt(arguments[3]);

        List<NewTopic> topics = new ArrayList<>();
        List<KafkaConsumer<String, String>> consumers = new ArrayList<>();
        for (int group = 0; group < groups; group++) {
            topics.add(new NewTopic("topic-" + group, partitions, (short) 1));
            Map<String, Object> settings =
                    Map.of("bootstrap.servers", bootstrap, "group.id", "group-" + group, "enable.auto.commit", false);
            consumers.add(new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer()));
        }
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", bootstrap))) {
            admin.createTopics(topics).all().get();
        }

        Map<String, Object> settings = Map.of("bootstrap.servers", bootstrap, "batch.size", 512, "linger.ms", 50);
        try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
            for (int round = 0; round < rounds; round++) {
                long began = System.currentTimeMillis();
                for (int group = 0; group < groups; group++) {
                    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
                    for (int partition = 0; partition < partitions; partition++) {
                        for (int record = 0; record < 2; record++)
                            producer.send(new ProducerRecord<>("topic-" + group, partition, null, "record"));
                        offsets.put(new TopicPartition("topic-" + group, partition), new OffsetAndMetadata(2L * round));
                    }
                    consumers.get(group).commitSync(offsets);
                }
                producer.flush();
                System.out.println("round " + round);
                Thread.sleep(Math.max(0, began + 5000 - System.currentTimeMillis()));
            }
        }
    }
}
