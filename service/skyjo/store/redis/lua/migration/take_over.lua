-- Closes a partition to releases 1.0 and 1.1, which know of no version. Their first write in a deal or a move is to the
-- sorted set `due`, so a string in its place makes each fail whole.
local due, schedule, old_heartbeat, tags, count, heartbeat = unpack(KEYS)
local has_games = ARGV[1] == '1'

local has_due_times = type(redis.pcall('GET', due)) == 'table'
-- The index is made anew, since release 1.0 did not keep it.
if redis.call('EXISTS', schedule) == 0 and redis.call('EXISTS', tags) == 1 then
  redis.call('UNLINK', tags)
end
if has_due_times then
  redis.call('RENAME', due, schedule)
end
-- The upgrade is an outage from the last heartbeat on. Release 1.0 sent none, so there it has no known start.
if has_games and redis.call('EXISTS', heartbeat) == 0 then
  redis.call('SET', heartbeat, string.match(tostring(redis.pcall('GET', old_heartbeat)), '^(%d+) ') or 0)
end
redis.call('DEL', old_heartbeat, count)
redis.call('SET', due, 'Only release 1.2 or later may use this store.')
