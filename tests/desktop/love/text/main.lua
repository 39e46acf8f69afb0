-- The game that fonts_test.go watches. It draws a row for each way of having a font, as libgdx/Texts.java does.
io.stdout:setvbuf("no")
local packrat = require("packrat")

local ROW = 40
local suffix = os.getenv("SUFFIX") or ""
love.graphics.setDefaultFilter("nearest")
local ui = packrat.load("dist/ui/atlas" .. suffix .. ".json")
local plain = love.graphics.newFont("dist/ui/body" .. suffix .. ".fnt")
local firstText = love.filesystem.read("said.txt")
local text = firstText
print("height of a line: " .. ui:font("body"):getHeight())
packrat.follow({ ui = ui })

local orders = {
  say = function() text = love.filesystem.read("said.txt") end,
  count = function()
    local before = love.graphics.getStats().drawcalls
    ui:draw("dot", 0, 0)
    ui:print("body", text, 0, 0)
    ui:draw("dot", 0, 0)
    print("draw calls: " .. love.graphics.getStats().drawcalls - before)
  end,
}

function love.update()
  for name, obey in pairs(orders) do
    if os.remove(name) then
      obey()
      print("obeyed " .. name)
    end
  end
  love.timer.sleep(0.02)
end

function love.draw()
  -- At another scale LÖVE rounds a Font's spacing to whole units.
  if ui.scale == 1 then love.graphics.print(text, ui:font("body")) else ui:print("body", text, 0, 0, 0, ui.scale) end
  ui:print("body", text, 0, ROW, 0, ui.scale)
  ui:print("body", text, 0, 2 * ROW, 0, 2 * ui.scale)
  love.graphics.print(firstText, plain, 0, 4 * ROW)
  ui:draw("dot", 248, 0)
end
