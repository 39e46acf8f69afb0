-- Checks what needs no daemon: reading a manifest, timing and error messages.
local packrat = require("packrat")

local manifest = [[{"format": "packrat", "version": 1, "pages": [{"image": "p.png", "width": 2, "height": 2}],
"frames": [{"key": "\u00e9\u0026a\\ab\"\n€", "name": "", "index": 0, "page": 0, "rotated": false, "extra": [null, {}],
  "frame": {"x": 0, "y": 0, "width": 1, "height": 2}, "source": {"width": 1, "height": 2}, "offset": {"x": 0, "y": 0},
  "pivot": {"x": -2.5e-1, "y": 1}, "padding": {"left": 0, "top": 1, "right": 0, "bottom": 0},
  "slices": {"hit": {"x": 0, "y": 1, "width": 1, "height": 1}}, "points": {"hand": {"x": 0.5, "y": 3}}}],
"animations": [
  {"name": "plain", "frames": ["a", "b", "c"]},
  {"name": "once", "frames": ["a", "b"], "fps": 10, "loop": false, "next": "nowhere"},
  {"name": "intro", "frames": ["c", "b"], "durations": [30, 70], "loop": false, "next": "plain"},
  {"name": "ping", "frames": ["a"], "fps": 4, "loop": false, "next": "pong"},
  {"name": "pong", "frames": ["b"], "fps": 2, "loop": false, "next": "ping"},
  {"name": "instant", "frames": ["a", "b"], "durations": [0, 0], "loop": false, "next": "instant"}]}]]
local png = love.image.newImageData(2, 2):encode("png"):getString()

local function loadFrom(text, page)
  local files = { ["x/atlas.json"] = text, ["x/p.png"] = page }
  return packrat.load("x/atlas.json", function(path) return files[path], "missing" end)
end

local atlas = loadFrom(manifest, png)
local frame = atlas.frames['é&a\\ab"\n€']
assert(frame.pivot.x == -0.25 and frame.padding.top == 1 and frame.slices.hit.y == 1 and frame.points.hand.x == 0.5)
for name, keys in pairs({
  plain = { [-5] = "a", [83] = "a", [84] = "b", [249] = "c", [250] = "a", [500] = "a" },
  once = { [99] = "a", [100] = "b", [1e9] = "b" },
  intro = { [29] = "c", [30] = "b", [101] = "a", [184] = "b", [351] = "a" },
  ping = { [249] = "a", [250] = "b", [750] = "a", [75e11 + 200] = "a", [75e11 + 300] = "b" },
  instant = { [0] = "b", [5] = "b" },
}) do
  for ms, key in pairs(keys) do assert(atlas:frameAt(name, ms / 1000) == key, name .. " at " .. ms) end
end
assert(atlas:draw(atlas:frameAt("unknown", 0), 0, 0) == false)
atlas:release()

for want, files in pairs({
  ["x/atlas.json: not a packrat manifest"] = { "{}", png },
  ["x/atlas.json: not JSON"] = { manifest:sub(1, 90), png },
  ["x/atlas.json: manifest version 2"] = { manifest:gsub('"version": 1', '"version": 2'), png },
  ["lies on no page"] = { manifest:gsub('"page": 0', '"page": 1'), png },
  ["nested too deeply"] = { ("["):rep(1e5), png },
  ["intro is damaged"] = { manifest:gsub("30, 70", "30"), png },
  ["x/p.png: the page is 2x2 and its manifest says 3x2"] = { manifest:gsub('"width": 2', '"width": 3'), png },
  ["x/p.png: missing"] = { manifest },
  ["x/p.png: LÖVE cannot read WebP"] = { manifest, "RIFF....WEBP" },
}) do
  local _, failure = pcall(loadFrom, files[1], files[2])
  assert(tostring(failure):find(want, 1, true), tostring(failure))
end

return { manifest = manifest, png = png, loadFrom = loadFrom }
