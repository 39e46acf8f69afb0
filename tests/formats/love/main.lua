-- Draws board.lua from out/atlas.lua into drawn.png, and prints the number of frames and the files loaded.
local atlas = require("out.atlas")
local board = require("board")

local pages, loaded = {}, {}
for i, page in ipairs(atlas.pages) do
  for _, file in ipairs(page.images or { page.image }) do
    local ok, image = pcall(love.graphics.newImage, "out/" .. file, { mipmaps = atlas.mipmaps })
    if ok then
      pages[i], loaded[i] = image, file
      break
    end
  end
  pages[i]:setFilter(atlas.filter or "linear")
end

local function draw(key, x, y)
  local f = atlas.frames[key]
  local quad = love.graphics.newQuad(f.x, f.y, f.width, f.height, pages[f.page])
  if f.rotated then
    love.graphics.draw(pages[f.page], quad, x + f.offsetX, y + f.offsetY + f.width, -math.pi / 2)
  else
    love.graphics.draw(pages[f.page], quad, x + f.offsetX, y + f.offsetY)
  end
end

local function keyAt(animation, seconds)
  for i, duration in ipairs(animation.durations) do
    seconds = seconds - duration
    if seconds < 0 then
      return animation.frames[i]
    end
  end
end

function love.load()
  local canvas = love.graphics.newCanvas(board.width, math.max(board.height, 1))
  canvas:renderTo(function()
    love.graphics.clear(board.background[1] / 255, board.background[2] / 255, board.background[3] / 255)
    for _, cell in ipairs(board.cells) do
      draw(cell.animation and keyAt(atlas.animations[cell.animation], cell.time / 1000) or cell.key, cell.x, cell.y)
    end
  end)
  local file = assert(io.open("drawn.png", "wb"))
  file:write(canvas:newImageData():encode("png"):getString())
  file:close()

  local count = 0
  for _ in pairs(atlas.frames) do
    count = count + 1
  end
  print(count, table.concat(loaded, "\t"))
  love.event.quit()
end
