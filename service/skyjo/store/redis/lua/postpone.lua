-- Sets the due time of a game that has not changed.
local game, schedule = unpack(KEYS)
local id, stamp, due_at = unpack(ARGV)

local current = redis.pcall('GETRANGE', game, 0, 7)
if type(current) ~= 'string' or current == stamp then
  redis.call('ZADD', schedule, 'XX', due_at, id)
end
