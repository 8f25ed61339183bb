-- Runs one command that only reads, in a script so that a Redis replica refuses it.
return redis.call(ARGV[1], KEYS[1], unpack(ARGV, 2))
