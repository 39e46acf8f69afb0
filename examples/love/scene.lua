local level = require("level")

local TILE = level.tile
local RUN_SPEED, JUMP_SPEED, GRAVITY = 96, 310, 800 -- pixels and seconds
local HALF_WIDTH, HEIGHT = 6, 22
-- Walls stop the body from just above its feet, or it could slip into one as it starts to fall.
local SOLE = 0.001
local TREASURES = { o = "coin", C = "cheese" }

---@alias Thing { animation: string, since: number, x: number, y: number }

---The game's state. It refers to art only by name, so a reload leaves it alone.
---@class Scene
---@field now number
---@field hero Thing x, y is between the feet
---@field facing number
---@field fall number
---@field grounded boolean
---@field score integer
---@field hearts integer
---@field treasures Thing[]
---@field sparkles Thing[]
---@field onCollect fun()
local Scene = {}
Scene.__index = Scene

---@param onCollect fun()
---@return Scene
function Scene.new(onCollect)
  return setmetatable({
    now = 0, hero = { animation = "idle", since = 0, x = level.startX, y = level.startY }, facing = 1, fall = 0,
    grounded = false, score = 0, hearts = 3, treasures = {}, sparkles = {}, onCollect = onCollect,
  }, Scene)
end

-- Whether the hero's width, at x and the height y, meets one of the kinds of cell.
local function touches(x, y, kinds)
  local function at(edge) return level.cell(math.floor(edge / TILE), math.floor(y / TILE)) end
  return (at(x - HALF_WIDTH) .. at(x + HALF_WIDTH)):find(kinds) ~= nil
end

local function isInWall(x, y)
  return touches(x, y - SOLE, "[#x]") or touches(x, y - HEIGHT / 2, "[#x]")
end

---Takes a saved level. The hero keeps its score, and its height above the last row if there is room.
---@param text string
function Scene:changeLevel(text)
  local hero, rowsBefore = self.hero, level.rows
  level.read(text)
  hero.y = hero.y + (level.rows - rowsBefore) * TILE
  if hero.x + HALF_WIDTH >= level.columns * TILE then hero.x, hero.y = level.startX, level.startY end
  while isInWall(hero.x, hero.y) do hero.y, self.fall = math.floor((hero.y - SOLE) / TILE) * TILE, 0 end
  self.treasures = {}
end

local function move(scene, dt, direction, jump)
  local hero = scene.hero
  if direction ~= 0 then scene.facing = direction end
  local x = hero.x + direction * RUN_SPEED * dt
  if not isInWall(x, hero.y) then hero.x = x end
  if jump and scene.grounded then scene.fall = -JUMP_SPEED end
  scene.fall = scene.fall + GRAVITY * dt
  -- Only the top of a cell is a floor, so the hero can jump through planks.
  local floor, y = math.ceil(hero.y / TILE) * TILE, hero.y + scene.fall * dt
  scene.grounded = y >= floor and touches(hero.x, floor, "[#x=]")
  if scene.grounded then hero.y, scene.fall = floor, 0 else hero.y = y end
end

-- Takes the treasures that the hero touches, and lays them all out when none is left.
local function collect(scene)
  if scene.sparkles[1] and scene.now - scene.sparkles[1].since > 1 / 3 then table.remove(scene.sparkles, 1) end
  for i = #scene.treasures, 1, -1 do
    local t = scene.treasures[i]
    if math.abs(t.x + TILE / 2 - scene.hero.x) < 12 and math.abs(t.y + (TILE + HEIGHT) / 2 - scene.hero.y) < 18 then
      table.remove(scene.treasures, i)
      table.insert(scene.sparkles, { animation = "sparkle", since = scene.now, x = t.x, y = t.y })
      scene.score = scene.score + 1
      scene.onCollect()
    end
  end
  if #scene.treasures > 0 or not scene.grounded then return end
  level.each(function(letter, column, row)
    local name = TREASURES[letter]
    if name then
      table.insert(scene.treasures, { animation = name, since = -column / 10, x = column * TILE, y = row * TILE })
    end
  end)
end

---@param dt number seconds
---@param direction -1|0|1
---@param jump boolean
function Scene:update(dt, direction, jump)
  self.now = self.now + dt
  move(self, dt, direction, jump)
  collect(self)

  local hero, animation = self.hero, direction == 0 and "idle" or "run"
  if not self.grounded then animation = self.fall < 0 and "jump" or "fall" end
  if animation ~= hero.animation then hero.animation, hero.since = animation, self.now end
  if hero.y > (level.rows + 4) * TILE then
    hero.x, hero.y, self.fall, self.hearts = level.startX, level.startY, 0, self.hearts - 1
    if self.hearts == 0 then self.hearts, self.score, self.treasures = 3, 0, {} end
  end
end

return Scene
