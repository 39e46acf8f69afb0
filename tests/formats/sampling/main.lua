-- Draws board.lua into drawn.png.
local board = require("board")

local function drawFrame(panel, key)
  local atlas = require("dist." .. panel .. ".atlas")
  local f = atlas.frames[panel .. "/" .. key]
  local page = love.graphics.newImage("dist/" .. panel .. "/" .. atlas.pages[f.page].image)
  local quad = love.graphics.newQuad(f.x, f.y, f.width, f.height, page)
  if f.rotated then
    love.graphics.draw(page, quad, f.offsetX, f.offsetY + f.width, -math.pi / 2)
  else
    love.graphics.draw(page, quad, f.offsetX, f.offsetY)
  end
end

function love.load()
  local canvas = love.graphics.newCanvas(board.width, board.height)
  canvas:renderTo(function()
    love.graphics.clear(board.background[1] / 255, board.background[2] / 255, board.background[3] / 255)
    for _, cell in ipairs(board.cells) do
      love.graphics.origin()
      love.graphics.translate(cell.x, cell.y)
      love.graphics.scale(cell.scale)
      if cell.panel == "art" then
        love.graphics.draw(love.graphics.newImage("art/" .. cell.key .. ".png"))
      else
        drawFrame(cell.panel, cell.key)
      end
    end
  end)
  local file = assert(io.open("drawn.png", "wb"))
  file:write(canvas:newImageData():encode("png"):getString())
  file:close()
  love.event.quit()
end
