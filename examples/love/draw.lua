local level = require("level")

local graphics = love.graphics
local TILE, WIDTH, HEIGHT, ZOOM = level.tile, 320, 180, 3
local PROPS = {
  t = "tree", b = "bush", s = "sign", f = "flowers", l = "lantern", m = "mushroom", n = "fence", r = "rock",
  x = "crate",
}

local function groundAt(column, row)
  local name = level.cell(column, row - 1) == "#" and "tiles/dirt" or "tiles/grass"
  if level.cell(column - 1, row) ~= "#" then return name .. "_left" end
  return level.cell(column + 1, row) ~= "#" and name .. "_right" or name
end

local function drawWorld(scene, art)
  local function show(atlas, thing, facing)
    atlas:draw(atlas:frameAt(thing.animation, scene.now - thing.since), thing.x, thing.y, 0, facing, 1)
  end
  level.each(function(letter, column, row)
    local x, y = column * TILE, row * TILE
    if PROPS[letter] then
      art.world:draw(art.world:frameAt("props/" .. PROPS[letter], scene.now), x + TILE / 2, y + TILE)
    elseif letter == "#" or letter == "=" then
      art.world:draw(letter == "#" and groundAt(column, row) or "tiles/plank", x, y)
    end
  end)
  for _, treasure in ipairs(scene.treasures) do show(art.world, treasure) end
  show(art.hero, scene.hero, scene.facing)
  for _, sparkle in ipairs(scene.sparkles) do show(art.world, sparkle) end
end

local part = graphics.newQuad(0, 0, 1, 1, 1, 1)

-- Stretches a nine-slice frame, which packrat leaves untrimmed and upright.
local function drawPanel(ui, x, y, width, height)
  local f = ui.frames.panel
  if not f or not f.nineSlice then return end
  local e, page = f.nineSlice, ui.pages[f.page]
  local function cuts(from, size, near, far) return { from, from + near, from + size - far, from + size } end
  local us, vs = cuts(f.x, f.width, e.left, e.right), cuts(f.y, f.height, e.top, e.bottom)
  local xs, ys = cuts(x, width, e.left, e.right), cuts(y, height, e.top, e.bottom)
  for i = 1, 3 do
    for j = 1, 3 do
      local w, h = us[i + 1] - us[i], vs[j + 1] - vs[j]
      part:setViewport(us[i], vs[j], w, h, page:getDimensions())
      graphics.draw(page, part, xs[i], ys[j], 0, (xs[i + 1] - xs[i]) / w, (ys[j + 1] - ys[j]) / h)
    end
  end
end

local function drawScore(scene, ui, label)
  drawPanel(ui, 4, 4, 112, 38)
  for i = 1, scene.hearts do ui:draw("heart", 12 * i, 13) end
  ui:print("score", ("%s %04d"):format(label, scene.score), 12, 23)
end

---@param scene Scene
---@param art table<string, packrat.Atlas>
---@param label string what the score is called
---@param problems packrat.Problem[]
return function(scene, art, label, problems)
  graphics.push()
  graphics.scale(ZOOM)
  art.world:draw("backdrop", 0, 0)
  graphics.push()
  local left = math.max(math.min(scene.hero.x - WIDTH / 2, level.columns * TILE - WIDTH), 0)
  graphics.translate(-math.floor(left * ZOOM) / ZOOM, HEIGHT - level.rows * TILE)
  drawWorld(scene, art)
  graphics.pop()
  drawScore(scene, art.ui, label)
  graphics.pop()

  for i, problem in ipairs(problems) do
    local y = ZOOM * HEIGHT - 20 * i
    graphics.setColor(0.6, 0.12, 0.2)
    graphics.rectangle("fill", 0, y, ZOOM * WIDTH, 20)
    graphics.setColor(1, 1, 1)
    graphics.print((problem.file == "" and "" or problem.file .. ": ") .. problem.message, 8, y + 3)
  end
end
