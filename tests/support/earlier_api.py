"""Messages as a program sees them that was built against an earlier release's API."""

from google.protobuf.descriptor_pb2 import FileDescriptorSet
from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.json_format import MessageToDict
from google.protobuf.message_factory import GetMessageClass


class EarlierApi:
    def __init__(self, descriptors):
        """`descriptors` is the path of that release's `promised-api.binpb`."""
        self._pool = DescriptorPool()
        for file in FileDescriptorSet.FromString(descriptors.read_bytes()).file:
            self._pool.Add(file)

    def read(self, message):
        """As a dict, with every field that the release had, and none that came later."""
        kind = GetMessageClass(self._pool.FindMessageTypeByName(message.DESCRIPTOR.full_name))
        return MessageToDict(kind.FromString(message.SerializeToString()))
