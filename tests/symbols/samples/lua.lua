local dep = require("x")
local M = {}
M.LIMIT = 10

local function clamp(x)
  local low = 0
  return x
end

M.handlers = {
  open = function() end,
  size = 1,
}

--[[
function fake() end
]]

-- a NOTE
function M.Cart:total(tax)
  for _, item in ipairs(self) do
    local sum = HIT
  end
end

return M
