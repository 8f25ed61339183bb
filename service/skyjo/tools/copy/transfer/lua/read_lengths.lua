local lengths = {}
for i, log in ipairs(KEYS) do
  lengths[i] = tonumber(redis.pcall('LLEN', log)) or 0 -- a key of another type: reading the game will tell
end
return lengths
