-- The game that reload_test.go watches. ebitengine/main.go draws the same screen.
io.stdout:setvbuf("no")
local isBenchmark = os.getenv("BENCH")

-- The test gives an order by making a file of its name.
if os.getenv("SLOW_LOAD") then
  love.timer.sleep(0.5) -- the daemon's idea of when this began is late by as long as a request takes to arrive
  print("loading")
  while not os.remove("load") do love.timer.sleep(0.01) end
  print("obeyed load")
end

local packrat = require("packrat")
require("lookup")
if os.getenv("FUZZ_ROUNDS") then require("fuzz") end

-- Without the collector, only what the client itself releases is freed.
if not isBenchmark then collectgarbage("stop") end
local otherImages = love.graphics.getStats().images
local atlas = packrat.load(os.getenv("MANIFEST") or "dist/hero/atlas.json")

local function describePage()
  local page = atlas.pages[1]
  local wrapX, wrapY = page:getWrap()
  local mipmaps = page:getMipmapCount() > 1 and "mipmaps" or "flat"
  print(("page %s %s %s %s %s"):format(page:getFormat(), page:getFilter(), wrapX, wrapY, mipmaps))
end

local live = packrat.follow({ hero = atlas }, {
  onChange = function(_, name)
    print(("changed %s at scale %g"):format(name, atlas.scale))
    describePage()
  end,
  onFile = { levels = function(path, bytes) print(("file %s: %s"):format(path, bytes or "removed")) end },
})
print("started")
describePage()

local Image = getmetatable(atlas.pages[1])
local replacePixels = Image.replacePixels
function Image:replacePixels(pixels, ...)
  if pixels:getWidth() < self:getWidth() then print("patched") end
  return replacePixels(self, pixels, ...)
end

local orders = {
  restart = function() love.event.quit("restart") end,
  quit = function() love.event.quit() end,
  setMode = function() love.window.setMode(256, 144, { x = 0, y = 0, borderless = true }) end,
  close = function() live:close() end,
}

function love.update()
  for name, obey in pairs(orders) do
    if os.remove(name) then
      obey()
      print("obeyed " .. name)
    end
  end
  local images = otherImages + #atlas.pages
  for _, pages in pairs(atlas.maps) do images = images + #pages end
  assert(love.graphics.getStats().images == images, "a replaced texture was not freed")
  if not isBenchmark then love.timer.sleep(0.01) end -- love.run sleeps for 1 ms too
end

local letters = {}
for letter in ("abcdefghijklmnopqrstuvwxyz"):gmatch(".") do letters[letter] = true end

local drawn = 0
function love.draw()
  love.graphics.setColor(1, 1, 1)
  -- The companion map "_shown" is drawn in place of the art.
  local shown = setmetatable({ pages = atlas.maps._shown }, { __index = atlas })
  for key in pairs(isBenchmark and letters or atlas.frames) do
    local slot = (key:byte() or 0) - ("a"):byte()
    shown:draw(key, slot % 4 * 64 + 32, math.floor(slot / 4) * 64 + 32)
  end
  drawn = (drawn + 1) % 256
  for i, value in ipairs({ drawn, live.connected and 1 or 0, #live.problems, #atlas.pages }) do
    love.graphics.setColor(value / 255, value / 255, value / 255)
    love.graphics.rectangle("fill", i - 1, 128, 1, 1)
  end
end
