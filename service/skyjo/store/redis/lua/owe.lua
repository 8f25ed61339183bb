for _, id in ipairs(ARGV) do
  owe(id)
end
