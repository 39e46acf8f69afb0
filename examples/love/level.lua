-- Ground (#), planks (=), crates (x), and the letters of treasures and props.
local level = {
  tile = 16,
  "                                        ",
  "                                        ",
  "                                        ",
  "                           oCo          ",
  "            oCo            ===          ",
  "            ===        oo            C  ",
  "        oo             ==         l f  t",
  "        ==      o o              #######",
  "            x    o              x#######",
  " tb sf lm  xxnr     f t b  m nn x#######",
  "################   #####################",
  "################   #####################",
}

---Returns a cell, counted from 0. There is ground beside the level, and air above and below it.
---@param column integer
---@param row integer
---@return string
function level.cell(column, row)
  if column < 0 or column >= #level[1] then return "#" end
  return level[row + 1] and level[row + 1]:sub(column + 1, column + 1) or " "
end

---@param visit fun(letter: string, column: integer, row: integer)
function level.each(visit)
  for row = 0, #level - 1 do
    for column = 0, #level[1] - 1 do visit(level.cell(column, row), column, row) end
  end
end

return level
