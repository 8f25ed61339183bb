-- Returns nothing for a key of another type: a damaged game must not stop the migration.
local reply = redis.pcall(ARGV[1], KEYS[1], unpack(ARGV, 2))
if type(reply) == 'table' and reply.err and string.find(reply.err, 'WRONGTYPE') then
  return false
end
return reply
