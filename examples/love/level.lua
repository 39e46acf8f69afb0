-- The content of level.txt, whose letters examples/README.md explains.
local level = { tile = 16, columns = 0, rows = 0, startX = 0, startY = 0 }
local lines = {}

---Returns a cell, counted from 0. There is ground beside the level, and air above and below it.
---@param column integer
---@param row integer
---@return string
function level.cell(column, row)
  if column < 0 or column >= level.columns then return "#" end
  local line = lines[row + 1] or ""
  return column < #line and line:sub(column + 1, column + 1) or "."
end

---@param visit fun(letter: string, column: integer, row: integer)
function level.each(visit)
  for row = 0, level.rows - 1 do
    for column = 0, level.columns - 1 do visit(level.cell(column, row), column, row) end
  end
end

---Takes a version of the file, unless it is empty.
---@param text string
function level.read(text)
  if not text:find("[^\r\n]") then return end
  lines, level.columns = {}, 0
  for line in text:gmatch("[^\r\n]+") do
    lines[#lines + 1] = line
    level.columns = math.max(level.columns, #line)
  end
  level.rows = #lines
  level.startX, level.startY = level.tile / 2, 0
  level.each(function(letter, column, row)
    if letter == "@" then level.startX, level.startY = (column + 0.5) * level.tile, (row + 1) * level.tile end
  end)
end

return level
