-- Ends leases. Each attempt has four arguments, and one with no time to retry was delivered.
for i = 1, #ARGV, 4 do
  local id, failures_before, failures, retry_in = unpack(ARGV, i, i + 3)
  if redis.call('ZREM', due, id .. ' ' .. failures_before) == 1 then
    if retry_in == '' then
      redis.call('ZREM', owed, id)
    else
      redis.call('ZADD', due, now + retry_in, id .. ' ' .. failures)
    end
  end
end
