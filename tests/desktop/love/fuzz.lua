-- Garbles a manifest $FUZZ_ROUNDS times. Each must be refused by name, or give an atlas whose every call works.
local lookup = require("lookup")
local random = love.math.newRandomGenerator(tonumber(os.getenv("FUZZ_SEED")) or 1)

local values = {
  "null", "true", "[]", "{}", '""', '"a"', "-1", "0", "0.5", "1e308", "1e-320", "nan", "inf", '"\\u"', "[[]]",
}
local function pick(list) return list[random:random(#list)] end

local function garble(text)
  local at = random:random(#text)
  local from, to = text:find(pick({ "%b{}", "%b[]", '%b""', "[%d.]+", "." }), at)
  if not from then return text end
  local part = text:sub(from, to)
  local replacement = pick({ pick(values), pick(values), "", part .. "," .. part, string.char(random:random(0, 255)) })
  return text:sub(1, from - 1) .. replacement .. text:sub(to + 1)
end

local accepted = 0
for _ = 1, tonumber(os.getenv("FUZZ_ROUNDS")) do
  local text = lookup.manifest
  for _ = 1, random:random(3) do text = garble(text .. " ") end
  local loaded, atlas = pcall(lookup.loadFrom, text, lookup.png)
  if loaded then
    accepted = accepted + 1
    local ok, failure = pcall(function()
      for key in pairs(atlas.frames) do atlas:draw(key, 0, 0) end
      for name in pairs(atlas.animations) do
        for _, seconds in ipairs({ 0, 0.3, 1e12 }) do atlas:draw(atlas:frameAt(name, seconds), 0, 0) end
      end
      atlas:release()
    end)
    assert(ok, ("%s\n%s"):format(failure, text))
  else
    assert(atlas:find("x/", 1, true) and not atlas:find("packrat.lua:%d"), atlas .. "\n" .. text)
  end
end
love.graphics.rectangle("fill", 0, 0, 1, 1) -- LÖVE keeps the last texture drawn until something else is
print(("fuzzed; %d manifests were accepted"):format(accepted))
