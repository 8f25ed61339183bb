-- Records a replica's heartbeat, and the outages that this shows or that follow the arguments, each as start and end.
-- Returns the time, the oldest of the replicas' last heartbeats, and the outages that end after its previous one.
local heartbeat, replicas, outages = unpack(KEYS)
local sender, is_goodbye, follows_failure, follows_move = ARGV[1], ARGV[2] == '1', ARGV[3] == '1', ARGV[4] == '1'
local previous, longest_gap, handover, grace, kept_for = unpack(ARGV, 5, 9)

local now = redis_time()
local function is_silent(since)
  return now - since > tonumber(longest_gap)
end
local function record(start, finish)
  redis.call('ZADD', outages, 'GT', finish, start)
  for _, old in ipairs(redis.call('ZRANGE', outages, '-inf', now - kept_for, 'BYSCORE')) do
    redis.call('ZREM', outages, old)
  end
end

for i = 10, #ARGV, 2 do
  record(ARGV[i], ARGV[i + 1])
end
local last, signs = redis.call('GET', heartbeat), redis.call('ZRANGE', replicas, 0, -1, 'WITHSCORES')
-- When slots move, heartbeats can come back to keys that they had left. An old one is otherwise that of a back-up.
if last and follows_move then
  last = math.max(last, previous)
end
if last and (#signs == 0 or is_silent(last)) then
  record(last, now + grace)
end
-- If no other replica has found this one silent, the fault was the store's. Its heartbeats may even have been written,
-- and not confirmed. The others then get the time to come back too.
local own_sign = redis.call('ZSCORE', replicas, sender)
local since = previous ~= '0' and previous or own_sign
local was_away = own_sign and (follows_failure or is_silent(since))
if was_away then
  record(since, now + grace)
end

local known_until = now
for i = 1, #signs, 2 do
  local replica, sign = signs[i], tonumber(signs[i + 1])
  if not is_silent(sign) then
    known_until = replica == sender and known_until or math.min(known_until, sign)
  elseif previous - sign > tonumber(longest_gap) then -- It is left over from such a move or back-up.
    redis.call('ZREM', replicas, replica)
  elseif was_away then
    redis.call('ZADD', replicas, now, replica)
  else
    record(sign, sign + handover + grace)
    redis.call('ZREM', replicas, replica)
  end
end
redis.call('SET', heartbeat, now)
if is_goodbye then
  redis.call('ZREM', replicas, sender)
else
  redis.call('ZADD', replicas, now, sender)
end
return { now, known_until, redis.call('ZRANGE', outages, previous, '+inf', 'BYSCORE', 'WITHSCORES') }
