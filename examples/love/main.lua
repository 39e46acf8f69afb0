-- A small platformer that takes each sprite, its level, its text and its sound as they are saved. Start it with ./run.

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
local level = require("level")
local Scene = require("scene")
local draw = require("draw")

love.graphics.setDefaultFilter("nearest")
local art = {}
for _, name in ipairs({ "hero", "world", "ui" }) do
  art[name] = packrat.load("dist/" .. name .. "/atlas.json", read)
end

local coin ---@type love.Source?

-- A file that is no sound leaves the one that the game has.
local function readSound(bytes)
  local ok, result = pcall(love.audio.newSource, love.filesystem.newFileData(bytes, "coin.wav"), "static")
  if ok then coin = result else print("coin.wav: " .. result) end
end

local label = ""

local function readLabel(bytes) label = bytes:match("^%s*(.-)%s*$") end

readLabel(assert(read("dist/data/score.txt")))
level.read(assert(read("dist/data/level.txt")))
readSound(assert(read("dist/data/coin.wav")))
local scene = Scene.new(function()
  if coin then coin:clone():play() end
end)

local function onData(path, bytes)
  if bytes and path == "level.txt" then scene:changeLevel(bytes) end
  if bytes and path == "score.txt" then readLabel(bytes) end
  if bytes and path == "coin.wav" then readSound(bytes) end
end

-- This line is all there is to hot reload.
local live = packrat.follow(art, { onFile = { data = onData } })

function love.update(dt)
  local down = love.keyboard.isDown
  if down("escape") then love.event.quit() end
  local direction = (down("right", "d") and 1 or 0) - (down("left", "a") and 1 or 0)
  scene:update(math.min(dt, 1 / 30), direction, down("space", "up", "w"))
end

function love.draw()
  draw(scene, art, label, live.problems)
end
