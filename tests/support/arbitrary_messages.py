"""Seeded messages of any type, with awkward values in their fields."""

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.duration_pb2 import Duration
from google.protobuf.timestamp_pb2 import Timestamp

TEXTS = ["", "ana", "0", "null", 'q"\\/', "\x00\x1b\x7f\r\n", "zoë 花 🎲", "\u2028\ufeff\uffff", " </script> "]
NUMBERS = [0, 1, -1, -2, 12, 1000, 2**31 - 1, -(2**31)]
NANOS = [0, 1, 1000, 5_000_000, 100_000_000, 999_999_999]


def arbitrary(kind, random, *, unknown_enums=True):
    def fields_of(descriptor):
        fullness = random.choice([0.2, 0.6, 1])
        fields = [field for field in descriptor.fields if random.random() < fullness]
        random.shuffle(fields)  # the last of a oneof wins
        return {field.name: content_of(field) for field in fields}

    def content_of(field):
        if is_map(field):
            return {random.choice(TEXTS): random.choice(TEXTS) for _ in range(random.randrange(3))}
        return [value_of(field) for _ in range(random.randrange(4))] if field.is_repeated else value_of(field)

    def value_of(field):
        if field.message_type is Timestamp.DESCRIPTOR:
            return Timestamp(seconds=random.choice([0, random.randrange(2**33)]), nanos=random.choice(NANOS))
        if field.message_type is Duration.DESCRIPTOR:
            sign = random.choice([1, -1])
            return Duration(seconds=sign * random.choice([0, 30, 315_576_000_000]), nanos=sign * random.choice(NANOS))
        if field.message_type:
            return fields_of(field.message_type)
        if field.enum_type:
            return random.choice([*field.enum_type.values_by_number, *([99] if unknown_enums else [])])
        choices = {FieldDescriptor.TYPE_STRING: TEXTS, FieldDescriptor.TYPE_BOOL: [True, False]}
        return random.choice(choices.get(field.type, NUMBERS))

    return kind(**fields_of(kind.DESCRIPTOR))


def is_map(field):
    return bool(field.message_type and field.message_type.GetOptions().map_entry)
