-- Loads Packrat atlases in LÖVE 11, and keeps them current while `packrat serve` runs.
--
--   local packrat = require("packrat")
--   local hero = packrat.load("dist/hero/atlas.json")
--   packrat.follow({ hero = hero })
--   function love.draw() hero:draw(hero:frameAt("run", love.timer.getTime()), 100, 80) end
--
-- This file runs twice: as the module, and as the thread that fetches and decodes. Its sections are:
--
--   Manifests    reading JSON, manifests and images, for both
--   The thread   HTTP, fetching, and the loop that asks the daemon what has changed
--   Atlases      packrat.load, and drawing
--   Following    packrat.follow, which starts the thread and takes what it delivers

---@class packrat.Frame
---@field key string
---@field name string
---@field index integer among the frames of that name, from 0
---@field page integer position in `pages`, from 1
---@field x integer
---@field y integer
---@field width integer as it lies on the page: the sides are swapped when `rotated`
---@field height integer
---@field rotated boolean stored turned 90° clockwise
---@field sourceWidth integer before trimming
---@field sourceHeight integer
---@field offsetX integer of the upright, trimmed picture within the source
---@field offsetY integer
---@field pivot? { x: number, y: number } fractions of the source, from the top left
---@field nineSlice? packrat.Edges the borders that do not stretch
---@field padding? packrat.Edges from each edge of a nine-patch to its content
---@field slices? table<string, { x: integer, y: integer, width: integer, height: integer }> in the source, by name
---@field points? table<string, { x: number, y: number }> in the source, by name

---@alias packrat.Edges { left: integer, top: integer, right: integer, bottom: integer }

---@class packrat.Animation
---@field frames string[] keys, in the order they play
---@field ends number[] the second at which each frame ends
---@field loop boolean
---@field next? string what plays after a run that does not loop

---@class packrat.Font its figures are pixels of the pages
---@field field "bitmap"|"msdf"
---@field range? integer the distance that the values of an MSDF span
---@field size integer
---@field lineHeight integer
---@field base integer from the top of a line to its baseline
---@field glyphs table<integer, packrat.Glyph> by code point

---@class packrat.Glyph
---@field page integer position in `pages`, from 1
---@field x integer
---@field y integer
---@field width integer 0 for a blank
---@field height integer
---@field offsetX integer from the pen, at the top of the line
---@field offsetY integer
---@field advance integer
---@field kerning? table<integer, integer> what is added to the advance of the character before it

---@class packrat.Problem
---@field atlas string empty when it concerns the config or the connection
---@field file string relative to the project; may be empty
---@field line? integer
---@field message string

---@class packrat.Options
---@field url? string what `packrat serve` prints; the default is $PACKRAT_URL, or else ports 7225 to 7232
---@field onChange? fun(atlas: packrat.Atlas, name: string) called after an atlas took a revision
---@field onFile? table<string, fun(path: string, bytes: string?)> by group of files; `bytes` is nil for a removal

local THREAD, EVENT = "packrat thread", "packrat"
local PROTOCOL, DEFAULT_FPS = 1, 12
local LISTS = { "frames", "animations", "fonts" }
-- A layer is a set of pages: those of a companion map, under its suffix, or those of the art itself.
local COLOUR = ""
local MAX_DEPTH = 32 -- of JSON

-- Manifests ----------------------------------------------------------------------------------------------------------

local escapes = { b = "\b", f = "\f", n = "\n", r = "\r", t = "\t" }
local literals = { ["true"] = true, ["false"] = false }

-- Packrat writes characters past U+FFFF as they are, so there are no surrogate pairs to join.
local function unescape(letter, digits)
  if letter == "u" and #digits < 4 then error("not JSON: a \\u escape is cut short", 0) end
  if letter == "u" then return require("utf8").char(tonumber(digits, 16)) end
  return (escapes[letter] or letter) .. digits
end

local function decodeJSON(text)
  local at = 1
  local function take(pattern)
    local _, last, found = text:find(pattern, at)
    if last then at = last + 1 end
    return found
  end
  local function need(pattern) return take(pattern) or error("not JSON at byte " .. at, 0) end
  local function value(depth)
    if depth > MAX_DEPTH then error("JSON nested too deeply at byte " .. at, 0) end
    local opener = take('^%s*([{["])')
    if opener == '"' then
      local first = at
      while need('(["\\])') == "\\" do at = at + 1 end
      return (text:sub(first, at - 2):gsub("\\(.)(%x?%x?%x?%x?)", unescape))
    elseif not opener then
      local word = need("^%s*([%w.+-]+)")
      return tonumber(word) or literals[word]
    end
    local items = {}
    if take("^%s*([]}])") then return items end
    repeat
      local key = #items + 1
      if opener == "{" then
        key = value(depth + 1)
        if type(key) ~= "string" then error("not JSON at byte " .. at, 0) end
        need("^%s*(:)")
      end
      items[key] = value(depth + 1)
    until need("^%s*([],}])") ~= ","
    return items
  end
  return value(1)
end

local function damaged(what) error(what .. " is damaged; run packrat build again", 0) end

-- Checks the named fields, so that nothing fails later on the game's thread.
local function numbers(item, what, ...)
  for _, name in ipairs({ ... }) do
    local n = type(item) == "table" and item[name]
    if type(n) ~= "number" or n ~= n or math.abs(n) > 2 ^ 31 then damaged(what) end
  end
end

local function parseFrame(f, pages)
  if type(f) ~= "table" or type(f.key) ~= "string" then damaged("a frame") end
  numbers(f, f.key, "page")
  if not pages[f.page + 1] then error(("frame %q lies on no page; run packrat build again"):format(f.key), 0) end
  numbers(f.frame, f.key, "x", "y", "width", "height")
  numbers(f.source, f.key, "width", "height")
  numbers(f.offset, f.key, "x", "y")
  if f.pivot then numbers(f.pivot, f.key, "x", "y") end
  return {
    key = f.key, name = f.name, index = f.index, page = f.page + 1, rotated = f.rotated,
    x = f.frame.x, y = f.frame.y, width = f.frame.width, height = f.frame.height,
    sourceWidth = f.source.width, sourceHeight = f.source.height, offsetX = f.offset.x, offsetY = f.offset.y,
    pivot = f.pivot, nineSlice = f.nineSlice, padding = f.padding, slices = f.slices, points = f.points,
  }
end

local function parseAnimation(a)
  if type(a) ~= "table" or type(a.name) ~= "string" or type(a.frames) ~= "table" then damaged("an animation") end
  if a.fps then numbers(a, a.name, "fps") end
  local fps = a.fps and a.fps > 0 and a.fps or DEFAULT_FPS
  local ends, ms = {}, 0
  for i = 1, #a.frames do
    if a.durations then
      numbers(a.durations, a.name, i)
      ms = ms + math.max(a.durations[i], 0)
    else
      ms = i * 1000 / fps
    end
    ends[i] = ms / 1000
  end
  return #ends > 0 and { frames = a.frames, ends = ends, loop = a.loop ~= false, next = a.next } or nil
end

local function parseFont(font, pages)
  if type(font) ~= "table" or type(font.name) ~= "string" then damaged("a font") end
  local name, glyphs = font.name, {}
  if type(font.glyphs) ~= "table" or type(font.kerning) ~= "table" then damaged(name) end
  numbers(font, name, "size", "lineHeight", "base")
  for _, g in ipairs(font.glyphs) do
    numbers(g, name, "id", "page", "advance")
    numbers(g.frame, name, "x", "y", "width", "height")
    numbers(g.offset, name, "x", "y")
    if not pages[g.page + 1] then damaged(name) end
    glyphs[g.id] = {
      page = g.page + 1, x = g.frame.x, y = g.frame.y, width = g.frame.width, height = g.frame.height,
      offsetX = g.offset.x, offsetY = g.offset.y, advance = g.advance,
    }
  end
  for _, pair in ipairs(font.kerning) do
    numbers(pair, name, 1, 2, 3)
    local second = glyphs[pair[2]] or damaged(name)
    second.kerning = second.kerning or {}
    second.kerning[pair[1]] = pair[3]
  end
  return {
    field = font.field, range = font.range, size = font.size, lineHeight = font.lineHeight, base = font.base,
    glyphs = glyphs,
  }
end

-- Returns plain tables, indexed for look-up, so that the game's thread has only to take them.
local function parseManifest(text)
  local doc = decodeJSON(text)
  if type(doc) ~= "table" or doc.format ~= "packrat" then
    error('not a packrat manifest; list "packrat" in the atlas\'s formats and load its atlas.json', 0)
  elseif doc.version ~= 1 then
    error(("manifest version %s is not supported; update packrat.lua"):format(tostring(doc.version)), 0)
  end
  doc.fonts = doc.fonts or {}
  for _, list in ipairs({ "pages", unpack(LISTS) }) do
    if type(doc[list]) ~= "table" then damaged("the list of " .. list) end
  end
  for _, page in ipairs(doc.pages) do numbers(page, "a page", "width", "height") end
  if doc.scale then numbers(doc, "the scale", "scale") end
  local frames, animations, fonts = {}, {}, {}
  for _, f in ipairs(doc.frames) do
    local frame = parseFrame(f, doc.pages)
    frames[frame.key] = frame
  end
  for _, a in ipairs(doc.animations) do
    local animation = parseAnimation(a)
    animations[a.name] = animation
  end
  for _, entry in ipairs(doc.fonts) do
    local font = parseFont(entry, doc.pages)
    fonts[entry.name] = font
  end
  local settings = {
    scale = doc.scale or 1,
    premultiplied = doc.premultiplied or false,
    filter = (doc.filter == "nearest" or doc.filter == "linear") and doc.filter or nil,
    wrap = type(doc.wrap) == "string" and doc.wrap or nil,
    mipmaps = doc.mipmaps == true,
  }
  return { pages = doc.pages, frames = frames, animations = animations, fonts = fonts, settings = settings }
end

-- Returns an ImageData, or a CompressedImageData for a KTX file. A page must have the size that its manifest gives.
local function decodeImage(bytes, size)
  if bytes:sub(9, 12) == "WEBP" then error('LÖVE cannot read WebP pages; add "png" to `image`', 0) end
  if bytes:sub(2, 7) == "KTX 20" then error('LÖVE cannot read KTX 2; set container = "ktx"', 0) end
  local file = love.filesystem.newFileData(bytes, "page")
  local decode = bytes:sub(2, 4) == "KTX" and love.image.newCompressedData or love.image.newImageData
  local pixels = decode(file)
  file:release()
  local width, height = pixels:getDimensions()
  if size and (width ~= size.width or height ~= size.height) then
    error(("the page is %dx%d and its manifest says %dx%d; run packrat build again")
      :format(width, height, size.width, size.height), 0)
  end
  return pixels
end

local function sha256(bytes) return love.data.encode("string", "hex", love.data.hash("sha256", bytes)) end

local function parameter(name, value)
  return "&" .. name .. "=" .. value:gsub("[^%w._-]", function(c) return ("%%%02X"):format(c:byte()) end)
end

-- The thread ---------------------------------------------------------------------------------------------------------

if ... == THREAD then
  local _, url, query, began, held, groups, inbox, outbox = ...
  for _, module in ipairs({ "data", "event", "filesystem", "image", "timer" }) do require("love." .. module) end
  local socket = require("socket")

  local TICK = 0.02 -- seconds; no wait on the network is longer, so the thread soon notices that it should stop
  local FIRST_PORT, LAST_PORT = 7225, 7232
  local MISMATCH = "the daemon's pages do not match its manifest"
  local QUIET_FAILURES = 2 -- usually a daemon that is stopping, or a blob that a newer revision pushed out

  local guessed, stopped = url == "", false
  began = began or love.timer.getTime()
  local authority, prefix = url:match("^http://([^/?#]+)([^?#]*)")
  local token = url:match("[?&](token=[^&#%s]*)") or ""

  -- The thread: HTTP -------------------------------------------------------------------------------------------------

  local peer -- the connection, which is kept alive

  local function hangUp()
    if peer then peer:close() end
    peer = nil
  end

  local function patiently(seconds, attempt)
    local deadline = socket.gettime() + seconds
    while not attempt() do
      if inbox:peek() == false or socket.gettime() > deadline then error("the daemon does not answer", 0) end
    end
  end

  -- Takes what a socket's call returns. A timeout only means that there is more to do.
  local function alive(result, failure, ...)
    if not result and failure ~= "timeout" then error("the connection is lost: " .. failure, 0) end
    return result, ...
  end

  local function connect(seconds)
    local host, port = authority:match("^%[?(.-)%]?:(%d+)$")
    host = host or authority:match("^%[?(.-)%]?$")
    peer = assert(host:find(":") and socket.tcp6() or socket.tcp4())
    peer:settimeout(0)
    alive(peer:connect(host, port or 80))
    patiently(seconds, function() return select(2, socket.select(nil, { peer }, TICK))[1] end)
    peer:settimeout(TICK, "t")
    peer:settimeout(TICK)
  end

  local function receive(amount, seconds)
    local parts, whole, part = {}, amount == 0, nil
    while not whole do
      patiently(seconds, function()
        whole, part = alive(peer:receive(amount))
        return whole or part ~= ""
      end)
      parts[#parts + 1] = whole or part
      if not whole and amount ~= "*l" then amount = amount - #part end
    end
    return table.concat(parts)
  end

  local function exchange(request, seconds)
    local sent = 0
    patiently(seconds, function()
      local all, some = alive(peer:send(request, sent + 1))
      sent = all or some
      return all
    end)
    local status, length = receive("*l", seconds):match("^%S+ (%d+)"), nil
    repeat
      local header = receive("*l", seconds)
      length = length or tonumber(header:lower():match("^content%-length:%s*(%d+)"))
    until header == ""
    return tonumber(status), receive(length or error("the answer has no length", 0), seconds)
  end

  -- Returns a status and a body. HTTP/1.0 rules out chunked answers. A hurried request soon gives up.
  local function get(path, parameters, hurried)
    if not path:find("^/%g*$") then error("the daemon's answer is damaged", 0) end
    local request = ("GET %s%s?%s%s HTTP/1.0\r\nHost: %s\r\nConnection: keep-alive\r\n\r\n")
      :format((prefix or ""):gsub("/$", ""), path, token, parameters, authority)
    local patience = hurried and 2 or 45
    if peer then
      local ok, status, body = pcall(exchange, request, patience)
      if ok then return status, body end
      hangUp() -- a server may close a connection between two requests
    end
    connect(hurried and 0.25 or 5)
    return exchange(request, patience)
  end

  -- The thread: fetching ---------------------------------------------------------------------------------------------

  local function fetch(blob)
    local status, body = get(blob, "")
    return status == 200 and body or error("the daemon did not send it", 0)
  end

  local function namesHash(blob, hash) return hash and blob:find(hash, 1, true) end

  local function equal(a, b)
    if type(a) ~= "table" or type(b) ~= "table" then return a == b end
    for key, value in pairs(a) do if not equal(value, b[key]) then return false end end
    for key in pairs(b) do if a[key] == nil then return false end end
    return true
  end

  -- Taking thousands of tables from a channel costs the game's thread a frame, so it is sent only those that
  -- changed, and `false` for those that are gone.
  local function difference(before, after)
    local changes = { partial = true, settings = after.settings }
    for _, list in ipairs(LISTS) do
      changes[list] = {}
      for key in pairs(before[list]) do if not after[list][key] then changes[list][key] = false end end
      for key, item in pairs(after[list]) do
        if not equal(item, before[list][key]) then changes[list][key] = item end
      end
    end
    return changes
  end

  local function fetchPixels(image, size)
    local pixels = decodeImage(fetch(image.url), size)
    return pixels:getFormat() == "rgba8" and pixels or error(MISMATCH, 0)
  end

  -- Returns each page's new pixels and patches, and what the game then holds. That is nothing for a page that it
  -- lacks, and otherwise its size, with its file's hash until it is patched.
  local function fetchLayer(images, sizes, before)
    local changes, after = {}, {}
    for i, size in ipairs(sizes) do
      local fits = before[i] and before[i].width == size.width and before[i].height == size.height
      changes[i], after[i] = { patches = {} }, fits and before[i] or nil
    end
    for _, image in ipairs(images) do
      local i = image.page + 1
      local size = sizes[i] or error(MISMATCH, 0)
      if image.whole ~= true then
        local x, y, pixels = image.x, image.y, fetchPixels(image)
        local fits = x >= 0 and y >= 0 and x + pixels:getWidth() <= size.width and y + pixels:getHeight() <= size.height
        if not fits or not after[i] then error(MISMATCH, 0) end
        table.insert(changes[i].patches, { x = x, y = y, pixels = pixels })
        after[i] = { width = size.width, height = size.height }
      elseif not namesHash(image.url, after[i] and after[i].hash) then
        changes[i] = { pixels = fetchPixels(image, size), patches = {} }
        after[i] = { width = size.width, height = size.height }
      end
    end
    for i = 1, #sizes do if not after[i] then error(MISMATCH, 0) end end
    return changes, after
  end

  -- Returns what the game must apply, if anything, and what it then holds.
  local function fetchAtlas(entry, before)
    before.manifest = before.manifest or before.text and parseManifest(before.text)
    local change = { layers = {} }
    local after = { want = before.want, manifest = before.manifest, hash = before.hash, layers = {} }
    if entry.manifest and not namesHash(entry.manifest, before.hash) then
      after.manifest, after.hash = parseManifest(fetch(entry.manifest)), nil
      change.manifest = before.manifest and difference(before.manifest, after.manifest) or after.manifest
    end
    local pages, maps = after.manifest.pages, entry.maps or {}
    local lists = {} -- the manifest says which maps there are, and the answer only which have changed
    for suffix in pairs(pages[1] and pages[1].maps or {}) do
      lists[suffix] = maps[suffix] or before.layers[suffix] and {}
    end
    lists[COLOUR] = entry.images or {}
    for layer, images in pairs(lists) do
      change.layers[layer], after.layers[layer] = fetchLayer(images, pages, before.layers[layer] or {})
    end
    local differs = change.manifest
    for _, layer in pairs(change.layers) do
      for _, page in ipairs(layer) do differs = differs or page.pixels or page.patches[1] end
    end
    return differs and change or nil, after
  end

  -- Returns all that an answer brings, and counts it as `held`. Or else it returns nil and a problem.
  local function fetchAnswer(answer)
    local delivery, holds, name = { atlases = {}, files = {} }, {}, ""
    local ok, failure = pcall(function()
      for _, entry in ipairs(answer.atlases) do
        name = tostring(entry.atlas)
        if held[name] then delivery.atlases[name], holds[name] = fetchAtlas(entry, held[name]) end
      end
      for i, file in ipairs(next(groups) and answer.files or {}) do
        name = tostring(file.group)
        local bytes = not file.removed and fetch(file.url) or nil
        delivery.files[i] = { group = name, path = tostring(file.path), bytes = bytes }
      end
    end)
    if not ok then return nil, { atlas = name, file = "", message = ("cannot reload %q: %s"):format(name, failure) } end
    for each, has in pairs(holds) do held[each] = has end
    return delivery
  end

  -- The thread: the loop ---------------------------------------------------------------------------------------------

  local cursor = "" -- of the last answer that the game was given
  local failures = 0 -- in a row
  local told = { connected = false, problems = {} }

  local function send(message)
    outbox:push(message)
    love.event.push(EVENT)
  end

  local function report(connected, problems)
    local status = { connected = connected, problems = problems }
    if not equal(status, told) then send(status) end
    told = status
  end

  local function parseAnswer(text)
    local answer = decodeJSON(text)
    if (answer.protocol or PROTOCOL) ~= PROTOCOL then return nil end
    assert(type(answer.cursor) == "string")
    for i, p in ipairs(answer.problems) do
      local problem = { atlas = p.atlas or "", file = p.file or "", line = tonumber(p.line), message = p.message }
      for _, field in ipairs({ "atlas", "file", "message" }) do assert(type(problem[field]) == "string") end
      answer.problems[i] = problem
    end
    return answer
  end

  local function question()
    local wait = told.connected and failures == 0 and 25 or 0
    local age = love.timer.getTime() - began
    local parts = { query, parameter("since", cursor), ("&wait=%d&age=%.4f"):format(wait, age) }
    if guessed then table.insert(parts, "&guessed") end
    if told.connected and failures > QUIET_FAILURES then
      -- Patches are not trusted after a failure that lasts.
      for _, atlas in pairs(held) do table.insert(parts, parameter("again", atlas.want)) end
    end
    return table.concat(parts)
  end

  -- Returns an answer, or else nil and the daemon's refusal, if it gave one.
  local function ask(hurried)
    local _, status, body = pcall(get, "/follow", question(), hurried)
    local parsed, answer = false, nil
    if status == 200 then parsed, answer = pcall(parseAnswer, body) end
    if parsed and answer then return answer end
    hangUp()
    local refused = authority .. " refused the game: "
    if status == 401 or status == 403 or status == 421 then return nil, refused .. body:match("[ -~]*") end
    -- A 404 on a guessed port is likely to be some other program's.
    if parsed or status == 404 and not guessed then
      return nil, refused .. "it speaks another protocol; use the packrat.lua of its version"
    end
  end

  -- Likewise, from the first daemon that takes the game.
  local function search()
    if not guessed and not authority then
      return nil, "the daemon's URL is not like http://127.0.0.1:7225; use the one that `packrat status` prints"
    end
    if not guessed or told.connected then return ask() end
    local refusal
    for port = FIRST_PORT, LAST_PORT do
      authority = "127.0.0.1:" .. port
      local answer, why = ask(true)
      if answer then return answer end
      refusal = why or refusal
    end
    return nil, refusal
  end

  -- Returns whether the game was sent anything.
  local function step()
    local answer, refusal = search()
    if not answer then
      failures = failures + 1
      return report(false, { refusal and { atlas = "", file = "", message = refusal } })
    end
    local delivery, problem = fetchAnswer(answer)
    if delivery then
      cursor, failures = answer.cursor, 0
    else
      hangUp()
      failures = told.connected and failures + 1 or 1
      if failures > QUIET_FAILURES then table.insert(answer.problems, problem) end
    end
    local brings = delivery and (next(delivery.atlases) or delivery.files[1])
    if brings then send(delivery) end
    report(true, answer.problems)
    return brings
  end

  -- The game says `true` once it has applied a delivery, so nothing piles up while it is paused, and `false` to stop.
  repeat
    if step() then
      collectgarbage() -- Lua cannot see how large an ImageData is, and would keep these for long
      stopped = not inbox:demand()
    elseif failures > 0 then
      stopped = inbox:demand(math.min(2 ^ failures / 32, 1)) == false
    end
  until stopped or inbox:peek() == false
  hangUp()
  return
end

-- Atlases ------------------------------------------------------------------------------------------------------------

local packrat = {}

---Look frames, quads and pages up when drawing, and a reload needs no more code.
---@class packrat.Atlas
---@field frames table<string, packrat.Frame> by key
---@field animations table<string, packrat.Animation> by name
---@field fonts table<string, packrat.Font> by name
---@field pages love.Image[] a page that is resized or removed is released
---@field maps table<string, love.Image[]> the pages of each companion map, by its suffix
---@field scale number page pixels for each unit of length in the game
---@field premultiplied boolean
---@field filter? "nearest"|"linear" these three are the config's, and are applied to the pages
---@field wrap? "x"|"y"|"xy"
---@field mipmaps boolean
---@field package pixels table<love.Image, love.ImageData> what LÖVE restores a page from when the window's mode changes
---@field package quads table<string, love.Quad>
---@field package loveFonts table<string, love.Font>
---@field package loaded? table the manifest's text, and the size and hash of each page, until first followed
---@field package origin { path: string, pages: string[] } where it was loaded from, and the hashes of those pages
---@field package live? packrat.Live
local Atlas = {}
Atlas.__index = Atlas

local function dropPage(atlas, pages, i)
  local image = pages[i]
  atlas.pixels[image]:release()
  atlas.pixels[image], pages[i] = nil, nil
  image:release()
end

-- A compressed texture has the mipmaps of its file, since none can be made for it.
local function newPage(pixels, mipmaps)
  if pixels:typeOf("CompressedImageData") then mipmaps = mipmaps and pixels:getMipmapCount() > 1 end
  return love.graphics.newImage(pixels, { mipmaps = mipmaps })
end

local function applyWrap(image, wrap)
  image:setWrap(wrap:find("x") and "repeat" or "clamp", wrap:find("y") and "repeat" or "clamp")
end

-- A new page is sampled as the game had set the one it replaces, or else as the config says.
local function replacePage(atlas, pages, i, pixels)
  local image, model = newPage(pixels, atlas.mipmaps), pages[i] or pages[1]
  if model then
    image:setFilter(model:getFilter())
    image:setWrap(model:getWrap())
  else
    if atlas.filter then image:setFilter(atlas.filter) end
    if atlas.wrap then applyWrap(image, atlas.wrap) end
  end
  if pages[i] then
    -- The same pixels come back when only the mipmaps change.
    local kept = atlas.pixels[pages[i]]
    if kept ~= pixels then kept:release() end
    atlas.pixels[pages[i]] = nil
    pages[i]:release()
  end
  pages[i], atlas.pixels[image] = image, pixels
end

local function updatePage(atlas, pages, i, page)
  local old, pixels = pages[i], page.pixels
  local reusable = pixels and old and old:getFormat() == pixels:getFormat() and not old:isCompressed()
    and old:getWidth() == pixels:getWidth() and old:getHeight() == pixels:getHeight()
  if reusable then
    old:replacePixels(pixels)
    atlas.pixels[old]:release()
    atlas.pixels[old] = pixels
  elseif pixels then
    replacePage(atlas, pages, i, pixels)
  end
  for _, patch in ipairs(page.patches or {}) do
    atlas.pixels[old]:paste(patch.pixels, patch.x, patch.y, 0, 0, patch.pixels:getDimensions())
    old:replacePixels(patch.pixels, nil, 1, patch.x, patch.y)
  end
  for _, patch in ipairs(page.patches or {}) do patch.pixels:release() end
end

local function layersOf(atlas)
  local layers = { [COLOUR] = atlas.pages }
  for suffix, pages in pairs(atlas.maps) do layers[suffix] = pages end
  return layers
end

-- Only a setting that changed is applied, so what the game itself has set on a page lasts.
local function applySettings(atlas, settings)
  local before = { filter = atlas.filter, wrap = atlas.wrap, mipmaps = atlas.mipmaps }
  atlas.scale, atlas.premultiplied = settings.scale, settings.premultiplied
  atlas.filter, atlas.wrap, atlas.mipmaps = settings.filter, settings.wrap, settings.mipmaps
  for _, pages in pairs(layersOf(atlas)) do
    for i = 1, #pages do
      if atlas.mipmaps ~= before.mipmaps then replacePage(atlas, pages, i, atlas.pixels[pages[i]]) end
      if atlas.filter ~= before.filter then pages[i]:setFilter(atlas.filter or (love.graphics.getDefaultFilter())) end
      if atlas.wrap ~= before.wrap then applyWrap(pages[i], atlas.wrap or "") end
    end
  end
end

local function apply(atlas, delivery)
  local m = delivery.manifest
  atlas.loveFonts = {}
  if m then
    for _, list in ipairs(LISTS) do
      if not m.partial then atlas[list] = {} end
      for key, item in pairs(m[list]) do atlas[list][key] = item or nil end
    end
    atlas.quads = {}
    applySettings(atlas, m.settings)
  end
  for layer in pairs(delivery.layers) do
    if layer ~= COLOUR then atlas.maps[layer] = atlas.maps[layer] or {} end
  end
  for layer, pages in pairs(layersOf(atlas)) do
    local changes = delivery.layers[layer] or {}
    for i, page in ipairs(changes) do updatePage(atlas, pages, i, page) end
    for i = #pages, #changes + 1, -1 do dropPage(atlas, pages, i) end
    if not delivery.layers[layer] then atlas.maps[layer] = nil end
  end
end

-- The encodings that LÖVE reads, in the order they are tried, and what each needs of the graphics card.
local ENCODINGS = {
  { name = "astc", format = "ASTC4x4" }, { name = "bc7", format = "BC7" },
  { name = "png8" }, { name = "jpeg" }, { name = "png" },
}

-- Returns the files that could give one page on this device, best first. The fallback is the last.
local function candidates(byEncoding, fallback)
  local files, formats = {}, love.graphics.getImageFormats()
  for _, encoding in ipairs(ENCODINGS) do
    local file = type(byEncoding) == "table" and byEncoding[encoding.name]
    local supported = not encoding.format or formats[encoding.format]
    if type(file) == "string" and file ~= fallback and supported and not file:find("%.ktx2$") then
      files[#files + 1] = file
    end
  end
  files[#files + 1] = tostring(fallback)
  return files
end

-- Returns, by layer and then by page, the files that could give it.
local function pageFiles(pages)
  local layers = { [COLOUR] = {} }
  for i, page in ipairs(pages) do
    for suffix, fallback in pairs(type(page.maps) == "table" and page.maps or {}) do
      layers[suffix] = layers[suffix] or {}
      layers[suffix][i] = candidates(type(page.mapImages) == "table" and page.mapImages[suffix], fallback)
    end
    layers[COLOUR][i] = candidates(page.images, page.image)
  end
  return layers
end

local function decodePage(bytes, size)
  local pixels = decodeImage(bytes, size)
  if not love.graphics.getImageFormats()[pixels:getFormat()] then
    error(('this device cannot draw %s textures; end the list in `image` with "png"'):format(pixels:getFormat()), 0)
  end
  return pixels
end

---Loads a native manifest with the pages and companion maps beside it, or raises an error that names the file. Of
---several encodings it takes the best that the game shipped and the device can draw. A map that the game did not ship
---is left out.
---@param path string such as "dist/hero/atlas.json"
---@param read? fun(path: string): string?, any returns a file's bytes, or nil and why; `love.filesystem.read` if absent
---@return packrat.Atlas
function packrat.load(path, read)
  -- Parses the first of the files that can be read. With `optional`, returns nothing if none can.
  local function open(folder, files, optional, parse, ...)
    local file, bytes, failure
    for i = 1, #files do
      file = folder .. files[i]
      -- love.filesystem refuses "..", by which a manifest names pages in another folder.
      for _ in files[i]:gmatch("%.%./") do file = file:gsub("[^/]*[^/.]/%.%./", "", 1) end
      bytes, failure = (read or love.filesystem.read)(file)
      if bytes then break end
    end
    if not bytes and optional then return end
    local ok, result = false, failure
    if bytes then ok, result = pcall(parse, bytes, ...) end
    if not ok then error(("%s: %s"):format(file, result), 3) end
    return result, sha256(bytes), bytes
  end
  local manifest, manifestHash, text = open("", { path }, false, parseManifest)
  local folder = path:gsub("[^/\\]*$", "")
  local root = not read and love.filesystem.getRealDirectory(path)
  local origin = { path = root and root .. "/" .. path or path, pages = {} }
  local layers, loaded = {}, { hash = manifestHash, text = text, layers = {} }
  for layer, files in pairs(pageFiles(manifest.pages)) do
    local pages, held = {}, {}
    for i, size in ipairs(manifest.pages) do
      local pixels, hash = open(folder, files[i] or {}, layer ~= COLOUR, decodePage, size)
      if not pixels then break end
      pages[i] = { pixels = pixels }
      -- Only these can take a patch.
      held[i] = pixels:getFormat() == "rgba8" and { width = size.width, height = size.height, hash = hash }
      if layer == COLOUR then origin.pages[i] = hash end
    end
    if #pages == #manifest.pages then layers[layer], loaded.layers[layer] = pages, held end
  end
  local atlas = setmetatable({ pages = {}, maps = {}, pixels = {}, loaded = loaded, origin = origin }, Atlas)
  apply(atlas, { manifest = manifest, layers = layers })
  return atlas
end

---Returns the key that shows `seconds` after an animation began. One that does not loop hands over to its `next`,
---or else stays on its last frame.
---@param name string
---@param seconds number
---@return string? key nil if there is no such animation
function Atlas:frameAt(name, seconds)
  local animation, leftAt = self.animations[name], nil
  local left = seconds > 0 and seconds < math.huge and seconds or 0
  while animation do
    local frames, ends = animation.frames, animation.ends
    if leftAt and leftAt[animation] then
      -- A ring of `next`s: skip its whole laps.
      local lap = leftAt[animation] - left
      if lap == 0 then return frames[#frames] end
      left, leftAt = left % lap, nil
    end
    if animation.loop and ends[#ends] > 0 then left = left % ends[#ends] end
    for i = 1, #ends do
      if left < ends[i] then return frames[i] end
    end
    if not self.animations[animation.next] then return frames[#frames] end
    leftAt = leftAt or {}
    leftAt[animation] = left
    animation, left = self.animations[animation.next], left - ends[#ends]
  end
end

---Returns a frame's page and its quad, or nothing if there is no such frame.
---@param key string?
---@return love.Image?, love.Quad?
function Atlas:quad(key)
  local f = self.frames[key]
  if not f then return end
  local page = self.pages[f.page]
  self.quads[key] = self.quads[key] or love.graphics.newQuad(f.x, f.y, f.width, f.height, page:getDimensions())
  return page, self.quads[key]
end

-- Calls `draw` with the blending that the atlas's pixels need.
local function blended(atlas, draw, ...)
  local mode, alpha = love.graphics.getBlendMode()
  if atlas.premultiplied then love.graphics.setBlendMode(mode, "premultiplied") end
  draw(...)
  if atlas.premultiplied then love.graphics.setBlendMode(mode, alpha) end
end

---Draws a frame as its source looked, at the size of the source art, with its pivot (or else its top left corner)
---at x, y. The other arguments are those of `love.graphics.draw`.
---@param key string?
---@param x number
---@param y number
---@param angle? number
---@param sx? number
---@param sy? number
---@return boolean drawn false if there is no such frame
function Atlas:draw(key, x, y, angle, sx, sy)
  local page, quad = self:quad(key)
  if not page then return false end
  local f = self.frames[key]
  local ox = (f.pivot and f.pivot.x * f.sourceWidth or 0) - f.offsetX
  local oy = (f.pivot and f.pivot.y * f.sourceHeight or 0) - f.offsetY
  angle, sx, sy = angle or 0, (sx or 1) / self.scale, (sy or sx or 1) / self.scale
  if f.rotated then angle, sx, sy, ox, oy = angle - math.pi / 2, sy, sx, f.width - oy, ox end
  blended(self, love.graphics.draw, page, quad, x, y, angle, sx, sy, ox, oy)
  return true
end

local glyphQuad ---@type love.Quad?

local function drawText(atlas, font, text, x, y, angle, sx, sy)
  glyphQuad = glyphQuad or love.graphics.newQuad(0, 0, 1, 1, 1, 1)
  local pen, top, previous = 0, 0, nil
  for _, id in require("utf8").codes(text) do
    local g = font.glyphs[id]
    if id == 10 then
      pen, top, previous = 0, top + font.lineHeight, nil
    elseif g then
      local page = atlas.pages[g.page]
      pen = pen + (g.kerning and g.kerning[previous] or 0)
      glyphQuad:setViewport(g.x, g.y, g.width, g.height, page:getDimensions())
      love.graphics.draw(page, glyphQuad, x, y, angle, sx, sy, -pen - g.offsetX, -top - g.offsetY)
      pen, previous = pen + g.advance, id
    end
  end
end

---Draws text from the atlas's own pages, and so in one batch with its frames, at the font's size in the config. The
---other arguments are those of `love.graphics.print`.
---@param name string of a font
---@param text string|number
---@param x number
---@param y number
---@param angle? number
---@param sx? number
---@param sy? number
---@return boolean drawn false if there is no such font
function Atlas:print(name, text, x, y, angle, sx, sy)
  local font = self.fonts[name]
  if not font then return false end
  sx, sy = (sx or 1) / self.scale, (sy or sx or 1) / self.scale
  blended(self, drawText, self, font, tostring(text), x, y, angle or 0, sx, sy)
  return true
end

-- LÖVE reads a glyph when it is first drawn, so a font has copies of its pages, which no patch changes.
local function newFont(atlas, font)
  local lines = { "info unicode=1", ("common lineHeight=%d base=%d"):format(font.lineHeight, font.base) }
  local pictures, numberOf = {}, {}
  for id, g in pairs(font.glyphs) do
    if not numberOf[g.page] then
      local pixels = atlas.pixels[atlas.pages[g.page]]
      if not pixels:typeOf("ImageData") then error("LÖVE makes no Font from a compressed page; use Atlas:print", 3) end
      numberOf[g.page], pictures[#pictures + 1] = #pictures, pixels:clone()
    end
    lines[#lines + 1] = ("char id=%d x=%d y=%d width=%d height=%d xoffset=%d yoffset=%d xadvance=%d page=%d")
      :format(id, g.x, g.y, g.width, g.height, g.offsetX, g.offsetY, g.advance, numberOf[g.page])
    for first, amount in pairs(g.kerning or {}) do
      lines[#lines + 1] = ("kerning first=%d second=%d amount=%d"):format(first, id, amount)
    end
  end
  local file = love.filesystem.newFileData(table.concat(lines, "\n"), "font.fnt")
  local made = love.graphics.newFont(love.font.newBMFontRasterizer(file, pictures, atlas.scale))
  made:setFilter(atlas.pages[1]:getFilter())
  return made
end

---Returns a font as LÖVE's own, for `printf` and for measuring, or nil if there is none of that name. A reload makes
---a new one, so look it up when drawing. LÖVE gives it a texture of its own.
---@param name string
---@return love.Font?
function Atlas:font(name)
  if self.fonts[name] and not self.loveFonts[name] then self.loveFonts[name] = newFont(self, self.fonts[name]) end
  return self.loveFonts[name]
end

---Frees the pages. The atlas is empty from here on, and no longer reloads.
function Atlas:release()
  local settings = { scale = 1, premultiplied = false, mipmaps = self.mipmaps }
  apply(self, { layers = {}, manifest = { frames = {}, animations = {}, fonts = {}, settings = settings } })
  self.live, self.loaded = nil, nil
end

-- Following ----------------------------------------------------------------------------------------------------------

---@class packrat.Live
---@field connected boolean whether a daemon is there
---@field problems packrat.Problem[] standing build errors, and whatever keeps an atlas from reloading
---@field package atlases table<string, packrat.Atlas>
---@field package onChange? fun(atlas: packrat.Atlas, name: string)
---@field package onFile table<string, fun(path: string, bytes: string?)>
---@field package closed? boolean
---@field package inbox love.Channel
---@field package outbox love.Channel
---@field package guard userdata
local Live = {}
Live.__index = Live

local chunk = debug.getinfo(1, "f").func
-- When the game began to load its files. LÖVE steps its timer just before main.lua, and again before the first frame.
local began = love.timer and love.timer.getTime() - love.timer.step()
local following = {} ---@type packrat.Live[]

-- The game's functions are called last, so that they find every atlas current.
local function take(live, delivery)
  local changed = {}
  for name, change in pairs(delivery.atlases) do
    local atlas = live.atlases[name]
    if atlas and atlas.live == live then
      apply(atlas, change)
      changed[name] = atlas
    end
  end
  live.inbox:push(true)
  for name, atlas in pairs(changed) do
    if live.onChange then live.onChange(atlas, name) end
  end
  for _, file in ipairs(delivery.files) do
    if live.onFile[file.group] then live.onFile[file.group](file.path, file.bytes) end
  end
end

---Takes what the thread has ready, without waiting. LÖVE's event loop calls this before `love.update`;
---only a `love.run` that ignores `love.handlers` has to.
function Live:update()
  for _ = 1, self.outbox:getCount() do
    local message = self.outbox:pop()
    if message and not self.closed then
      if message.atlases then
        take(self, message)
      else
        self.connected, self.problems = message.connected, message.problems
      end
    end
  end
end

---Stops following, without waiting. The atlases keep the art they have.
function Live:close()
  self.inbox:push(false)
  self.closed, self.atlases, self.onFile, self.onChange = true, {}, {}, nil
  self.connected, self.problems = false, {}
  self:update()
end

-- Returns the parameters by which a daemon tells whether the game is of its project.
local function evidenceOf(atlases)
  local parts, path = {}, ""
  for name, atlas in pairs(atlases) do
    path = atlas.origin.path
    for _, hash in ipairs(atlas.origin.pages) do parts[#parts + 1] = parameter("has", hash .. ":" .. name) end
  end
  for _, folder in ipairs({ path, love.filesystem.getSource(), love.filesystem.getWorkingDirectory() }) do
    parts[#parts + 1] = parameter("in", folder)
  end
  return table.concat(parts)
end

---Follows the daemon of the game's own project, and returns at once. While it does not answer, the atlases stay
---as they are. An atlas that is followed twice stays with the later call.
---@param atlases table<string, packrat.Atlas> by their names in packrat.toml
---@param options? packrat.Options
---@return packrat.Live
function packrat.follow(atlases, options)
  options = options or {}
  local inbox, outbox, held = love.thread.newChannel(), love.thread.newChannel(), {}
  local live = setmetatable({
    connected = false, problems = {}, atlases = {}, onChange = options.onChange, onFile = options.onFile or {},
    inbox = inbox, outbox = outbox,
  }, Live)
  local query, groups = "", {}
  for name, atlas in pairs(atlases) do
    if type(name) ~= "string" then error("name each atlas, as in packrat.follow({ hero = hero })", 2) end
    held[name] = atlas.loaded or { layers = {} }
    held[name].want = name .. "@" .. atlas.scale
    live.atlases[name], atlas.live, atlas.loaded = atlas, live, nil
    query = query .. parameter("want", held[name].want)
  end
  for name in pairs(live.onFile) do groups[name], query = true, query .. parameter("want", name) end
  local thread = love.thread.newThread(love.filesystem.newFileData(string.dump(chunk), "packrat.lua"))
  local url = options.url or os.getenv("PACKRAT_URL") or ""
  thread:start(THREAD, url, query .. evidenceOf(atlases), began, held, groups, inbox, outbox)

  -- LÖVE cannot quit or restart cleanly while a thread runs. This is collected when it closes the game's Lua state.
  live.guard = newproxy(true)
  getmetatable(live.guard).__gc = function()
    inbox:push(false)
    thread:wait()
  end
  following[#following + 1] = live
  love.handlers[EVENT] = function()
    for _, each in ipairs(following) do each:update() end
  end
  return live
end

return packrat
