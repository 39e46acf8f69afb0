-- A small platformer that shows each sprite as it is saved. Start it with ./run.

-- A real game keeps packrat.lua and its atlases in its own folder, and needs neither `root` nor `read`.
local root = love.filesystem.getSource() .. "/../../"
package.path = root .. "client/love/?.lua;" .. package.path

---@param path string
---@return string?, string?
local function read(path)
  local file = io.open(root .. path, "rb")
  if not file then return nil, "cannot be read; examples/love/run builds the art" end
  local bytes = file:read("*a")
  file:close()
  return bytes
end

local packrat = require("packrat")
local Scene = require("scene")
local draw = require("draw")

love.graphics.setDefaultFilter("nearest")
local art = {}
for _, name in ipairs({ "hero", "world", "ui" }) do
  art[name] = packrat.load("dist/" .. name .. "/atlas.json", read)
end

-- This line is all there is to hot reload.
local live = packrat.follow(art)

local scene = Scene.new()

function love.update(dt)
  local down = love.keyboard.isDown
  if down("escape") then love.event.quit() end
  local direction = (down("right", "d") and 1 or 0) - (down("left", "a") and 1 or 0)
  scene:update(math.min(dt, 1 / 30), direction, down("space", "up", "w"))
end

function love.draw()
  draw(scene, art, live.problems)
end
