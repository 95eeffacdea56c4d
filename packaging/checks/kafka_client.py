"""kafka_client.py LIBRARY: fails unless that librdkafka can log in to Kafka 4 with SCRAM and unpack any topic."""

import ctypes
import sys

SCRAM_FIXED_IN = 0x02060100
NEEDED = b"ssl,sasl_plain,sasl_scram,gzip,snappy,lz4,zstd"

library = ctypes.CDLL(sys.argv[1])
if library.rd_kafka_version() < SCRAM_FIXED_IN:
    sys.exit("it is older than 2.6.1")

library.rd_kafka_conf_new.restype = ctypes.c_void_p
settings = ctypes.c_void_p(library.rd_kafka_conf_new())
error = ctypes.create_string_buffer(512)
if library.rd_kafka_conf_set(settings, b"builtin.features", NEEDED, error, ctypes.c_size_t(len(error))) != 0:
    sys.exit(error.value.decode())
