-- Names the commands that reading needs and cannot use. A destination is also checked as a server checks its store.
local key = KEYS[1]
local needed = {
  { 'EXISTS', key }, { 'GET', key }, { 'LRANGE', key, 0, 0 }, { 'TIME' }, { 'XINFO', 'STREAM', key },
  { 'XRANGE', key, '-', '+' }, { 'ZSCORE', key, '' },
}
if ARGV[1] == 'source' then
  for _, more in ipairs({ { 'HGETALL', key }, { 'LLEN', key }, { 'PTTL', key }, { 'SCAN', 0 }, { 'ZRANGE', key, 0, 0 } }) do
    table.insert(needed, more)
  end
end

local lacking = {}
for _, command in ipairs(needed) do
  local is_known, is_allowed = pcall(redis.acl_check_cmd, unpack(command))
  if not (is_known and is_allowed) then
    table.insert(lacking, command[1])
  end
end
return lacking
