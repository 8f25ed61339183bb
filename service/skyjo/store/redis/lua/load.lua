local game, requests = KEYS[1], KEYS[2]
local request_key = ARGV[1]

local time = redis.call('TIME')
local stored = redis.pcall('GET', game)
if type(stored) == 'table' then
  stored = '' -- a key of another type: a damaged game, which must still be deletable
end
local request_version = request_key ~= '' and redis.call('HGET', requests, request_key)
return { time[1] * 1000 + math.floor(time[2] / 1000), stored, request_version or false }
