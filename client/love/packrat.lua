-- Loads Packrat atlases in LÖVE 11, and keeps them current while `packrat serve` runs.
--
--   local packrat = require("packrat")
--   local hero = packrat.load("dist/hero/atlas.json")
--   packrat.follow({ hero = hero })
--   function love.draw() hero:draw(hero:frameAt("run", love.timer.getTime()), 100, 80) end
--
-- This file runs twice: as the module, and as the thread that fetches and decodes.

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
---@field nineSlice? { left: integer, top: integer, right: integer, bottom: integer }

---@class packrat.Animation
---@field frames string[] keys, in the order they play
---@field ends number[] the second at which each frame ends
---@field loop boolean
---@field next? string what plays after a run that does not loop

---@class packrat.Problem
---@field atlas string empty when it concerns the config or the connection
---@field file string relative to the project; may be empty
---@field line? integer
---@field message string

---@class packrat.Options
---@field url? string what `packrat serve` prints; the default is $PACKRAT_URL, or else http://127.0.0.1:7225
---@field onChange? fun(atlas: packrat.Atlas, name: string) called after an atlas took a revision

local THREAD, EVENT = "packrat thread", "packrat"
local PROTOCOL, DEFAULT_FPS = 1, 12
local LISTS = { "frames", "animations" }

-- Manifests ----------------------------------------------------------------------------------------------------------

local escapes = { b = "\b", f = "\f", n = "\n", r = "\r", t = "\t" }
local literals = { ["true"] = true, ["false"] = false }

-- Packrat writes characters past U+FFFF as they are, so there are no surrogate pairs to join.
local function unescape(letter, digits)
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
  local function value()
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
        key = value()
        need("^%s*(:)")
      end
      items[key] = value()
    until need("^%s*([],}])") ~= ","
    return items
  end
  return value()
end

-- Returns plain tables, indexed for look-up, so that the game's thread has only to take them.
local function parseManifest(text)
  local doc = decodeJSON(text)
  if type(doc) ~= "table" or doc.format ~= "packrat" then
    error('not a packrat manifest; list "packrat" in the atlas\'s formats and load its atlas.json', 0)
  elseif doc.version ~= 1 then
    error(("manifest version %s is not supported; update packrat.lua"):format(doc.version), 0)
  end
  local frames, animations = {}, {}
  for _, f in ipairs(doc.frames) do
    if not doc.pages[f.page + 1] then error(("frame %q lies on no page; run packrat build again"):format(f.key), 0) end
    frames[f.key] = {
      key = f.key, name = f.name, index = f.index, page = f.page + 1, rotated = f.rotated,
      x = f.frame.x, y = f.frame.y, width = f.frame.width, height = f.frame.height,
      sourceWidth = f.source.width, sourceHeight = f.source.height, offsetX = f.offset.x, offsetY = f.offset.y,
      pivot = f.pivot, nineSlice = f.nineSlice,
    }
  end
  for _, a in ipairs(doc.animations) do
    local ends, ms = {}, 0
    for i = 1, #a.frames do
      ms = a.durations and ms + a.durations[i] or i * 1000 / (a.fps or DEFAULT_FPS)
      ends[i] = ms / 1000
    end
    if #ends > 0 then animations[a.name] = { frames = a.frames, ends = ends, loop = a.loop ~= false, next = a.next } end
  end
  return {
    pages = doc.pages, frames = frames, animations = animations,
    scale = doc.scale or 1, premultiplied = doc.premultiplied or false,
  }
end

local function decodeImage(bytes)
  if bytes:sub(9, 12) == "WEBP" then error('LÖVE cannot read WebP pages; set image = "png"', 0) end
  local file = love.filesystem.newFileData(bytes, "page")
  local pixels = love.image.newImageData(file)
  file:release()
  return pixels
end

-- The thread ---------------------------------------------------------------------------------------------------------

if ... == THREAD then
  local _, url, held, inbox, outbox = ...
  for _, module in ipairs({ "data", "event", "filesystem", "image" }) do require("love." .. module) end
  local socket = require("socket")

  -- Seconds. No wait is longer than TICK, so the thread soon notices that it should stop.
  -- SILENCE is three of the daemon's keep-alives.
  local TICK, SILENCE, FIRST_RETRY, LONGEST_RETRY = 0.02, 45, 0.05, 1
  local KEPT_STEPS, MOST_PATCHES, QUIET_FAILURES = 64, 64, 2

  local authority, prefix = url:match("^http://([^/?#]+)([^?#]*)")
  local token = url:match("[?&](token=[^&#%s]*)")
  local revisions -- by atlas; nil while there is no daemon
  local problems, trail, stopped = {}, {}, false

  local function send(message)
    outbox:push(message)
    love.event.push(EVENT)
  end

  -- The game sends an atlas's name once it has taken its delivery, and `false` to stop.
  local function running(wait)
    local note
    if wait then note = inbox:demand(wait) else note = inbox:pop() end
    while note ~= nil do
      if note then held[note].waiting = false else stopped = true end
      note = inbox:pop()
    end
    return not stopped
  end

  local function patiently(attempt)
    local deadline = socket.gettime() + SILENCE
    while not attempt() do
      if not running() or socket.gettime() > deadline then error("the daemon does not answer", 0) end
    end
  end

  local function receive(peer, amount)
    local parts = {}
    repeat
      local whole, failure, part
      patiently(function()
        whole, failure, part = peer:receive(amount)
        if not whole and failure ~= "timeout" then error("the connection is lost: " .. failure, 0) end
        return whole or part ~= ""
      end)
      parts[#parts + 1] = whole or part
      if not whole and amount ~= "*l" then amount = amount - #part end
    until whole
    return table.concat(parts)
  end

  -- Returns what `read` makes of a path's body. HTTP/1.0 rules out chunked answers.
  -- An error that is a table is a refusal: trying again will not change it.
  local function get(path, read)
    local host, port = authority:match("^%[?(.-)%]?:(%d+)$")
    host = host or authority:match("^%[?(.-)%]?$")
    local peer = assert(host:find(":") and socket.tcp6() or socket.tcp4())
    local ok, result = pcall(function()
      peer:settimeout(0)
      peer:connect(host, port or 80)
      patiently(function() return select(2, socket.select(nil, { peer }, TICK))[1] end)
      peer:settimeout(TICK, "t")
      peer:settimeout(TICK)
      local target = prefix:gsub("/$", "") .. path .. (token and "?" .. token or "")
      assert(peer:send(("GET %s HTTP/1.0\r\nHost: %s\r\n\r\n"):format(target, authority)))
      local status, length = receive(peer, "*l"):match("^%S+ (%d+)"), nil
      repeat
        local header = receive(peer, "*l")
        length = length or tonumber(header:lower():match("^content%-length:%s*(%d+)"))
      until header == ""
      if status == "401" or status == "403" then
        error({ authority .. " answered " .. status .. "; use the URL that `packrat status` prints, with its token" })
      elseif status ~= "200" then
        error(("%s answered %s"):format(path, status), 0)
      end
      return read(peer, length)
    end)
    peer:close()
    if not ok then error(result, 0) end
    return result
  end

  local function sheetAt(revision, scale)
    for _, variant in ipairs(revision.variants or {}) do
      if not variant.map and variant.scale == scale then return variant end
    end
    return revision
  end

  -- A step says that patches turn one page into another. Pages are named by their content, so it holds for ever.
  local function recordSteps(before, after)
    for i, to in ipairs(after.pages) do
      local step = { from = before.pages[i], to = to }
      for _, patch in ipairs(after.patches or {}) do
        if patch.page + 1 == i then step[#step + 1] = patch end
      end
      if #step > 0 then table.insert(trail, 1, step) end
      trail[KEPT_STEPS + 1] = nil
    end
  end

  local function hear(message)
    local name, kind = message.atlas, message.type
    if kind == "hello" then
      if message.protocol ~= PROTOCOL then
        error({ ("the daemon speaks protocol %s; use the packrat.lua of its version"):format(message.protocol) })
      end
      revisions, problems = {}, message.errors
      for _, revision in ipairs(message.atlases) do revisions[revision.atlas] = revision end
    elseif kind == "error" then
      problems[#problems + 1] = message
    elseif kind == "atlas" or kind == "removed" then
      local before = revisions[name]
      if held[name] and before and before.revision == message.previous then
        recordSteps(sheetAt(before, held[name].scale), sheetAt(message, held[name].scale))
      end
      revisions[name] = kind == "atlas" and message or nil
      for i = #problems, 1, -1 do
        if problems[i].atlas == name then table.remove(problems, i) end
      end
    end
  end

  -- Returns the patches from one page to another, or nil if there is a gap or the page is the cheaper way.
  local function fetchPatches(from, to)
    local patches = {}
    for _, step in ipairs(trail) do
      if step.to == to and to ~= from then
        to = step.from
        for i, patch in ipairs(step) do table.insert(patches, i, patch) end
      end
    end
    if to ~= from or #patches > MOST_PATCHES then return nil end
    for i, patch in ipairs(patches) do
      patches[i] = { x = patch.x, y = patch.y, pixels = decodeImage(get(patch.url, receive)) }
    end
    return patches
  end

  local function equal(a, b)
    if type(a) ~= "table" or type(b) ~= "table" then return a == b end
    for key, value in pairs(a) do if not equal(value, b[key]) then return false end end
    for key in pairs(b) do if a[key] == nil then return false end end
    return true
  end

  -- Taking thousands of tables from a channel costs the game's thread a frame, so it is sent only those that
  -- changed, and `false` for those that are gone.
  local function difference(before, after)
    local changes = { partial = true, scale = after.scale, premultiplied = after.premultiplied }
    for _, list in ipairs(LISTS) do
      changes[list] = {}
      for key in pairs(before[list]) do if not after[list][key] then changes[list][key] = false end end
      for key, item in pairs(after[list]) do
        if not equal(item, before[list][key]) then changes[list][key] = item end
      end
    end
    return changes
  end

  -- One delivery is under way for an atlas at most, so nothing piles up while the game is paused.
  local function deliver(name, has, sheet)
    local delivery, differs = { name = name, pages = {} }, sheet.manifest ~= has.manifest
    local parsed = differs and parseManifest(get(sheet.manifest, receive))
    if parsed then
      has.parsed = has.parsed or has.text and parseManifest(has.text)
      delivery.manifest = has.parsed and difference(has.parsed, parsed) or parsed
    end
    for i, page in ipairs(sheet.pages) do
      local ok, patches = pcall(fetchPatches, has.pages[i], page)
      patches = ok and patches
      delivery.pages[i] = { patches = patches or {}, pixels = not patches and decodeImage(get(page, receive)) }
      differs = differs or page ~= has.pages[i]
    end
    has.manifest, has.pages, has.parsed = sheet.manifest, sheet.pages, parsed or has.parsed
    if differs then
      has.waiting = true
      send(delivery)
    end
  end

  -- Returns whether anything was tried.
  local function catchUp(name, has)
    local revision = revisions[name]
    local resting = has.failed == revision and socket.gettime() < (has.retryAt or 0)
    if not revision or has.waiting or has.reached == revision or resting then return false end
    local ok, failure = pcall(deliver, name, has, sheetAt(revision, has.scale))
    if ok then
      has.reached, has.failures, has.problem = revision, 0, nil
    else
      has.failed, has.failures = revision, (has.failures or 0) + 1
      has.retryAt = socket.gettime() + FIRST_RETRY * 2 ^ math.min(has.failures, 7)
      -- The usual cause is a daemon that is stopping, or a blob that a newer revision pushed out.
      has.problem = has.failures > QUIET_FAILURES and ("cannot reload %q: %s"):format(name, failure[1] or failure)
    end
    -- Lua cannot see how large an ImageData is, and would keep these for long.
    collectgarbage()
    return true
  end

  local function report()
    local all, failing = {}, {}
    for i, problem in ipairs(problems) do all[i], failing[problem.atlas] = problem, true end
    for name, has in pairs(revisions and held or {}) do
      local message = revisions[name] and has.problem or not revisions[name] and not failing[name]
        and ("the daemon has no atlas named %q; `packrat status` lists the names"):format(name)
      if message then all[#all + 1] = { atlas = name, file = "", message = message } end
    end
    send({ connected = revisions ~= nil, problems = all })
  end

  local delay = FIRST_RETRY
  local function listen(peer)
    local unread, heardAt = "", socket.gettime()
    peer:settimeout(0)
    while running() and socket.gettime() < heardAt + SILENCE do
      socket.select({ peer }, nil, TICK)
      -- All that has arrived is heard before anything is fetched, so outdated revisions are skipped.
      local news, line, failure = false
      repeat
        line, failure, unread = peer:receive("*l", unread)
        if line then
          unread, heardAt = "", socket.gettime()
          if line:find("^data:") then
            hear(decodeJSON(line:sub(6)))
            news, delay = true, FIRST_RETRY
          end
        end
      until not line
      if failure ~= "timeout" then return end
      running()
      for name, has in pairs(revisions and held or {}) do news = catchUp(name, has) or news end
      if news then report() end
    end
  end

  local refused
  repeat
    local failure = { "the daemon's URL is not like http://127.0.0.1:7225; use the one that `packrat status` prints" }
    if authority then failure = select(2, pcall(get, "/events", listen)) end
    local refusal = type(failure) == "table" and failure[1] or nil
    if revisions or refusal ~= refused then
      revisions, refused = nil, refusal
      problems = { refusal and { atlas = "", file = "", message = refusal } }
      report()
    end
    delay = math.min(delay * 2, LONGEST_RETRY)
  until stopped or not running(delay)
  return
end

-- Atlases ------------------------------------------------------------------------------------------------------------

local packrat = {}

---Look frames, quads and pages up when drawing, and a reload needs no more code.
---@class packrat.Atlas
---@field frames table<string, packrat.Frame> by key
---@field animations table<string, packrat.Animation> by name
---@field pages love.Image[] a page that is resized or removed is released
---@field scale number page pixels for each pixel of the source art
---@field premultiplied boolean
---@field package pixels love.ImageData[] what LÖVE restores the pages from when the window's mode changes
---@field package quads table<string, love.Quad>
---@field package loaded? table the manifest's text and the daemon's names for the files, until first followed
---@field package live? packrat.Live
local Atlas = {}
Atlas.__index = Atlas

local function dropPage(atlas, i)
  atlas.pages[i]:release()
  atlas.pixels[i]:release()
  atlas.pages[i], atlas.pixels[i] = nil, nil
end

local function setPage(atlas, i, pixels)
  local old = atlas.pages[i]
  if old and old:getWidth() == pixels:getWidth() and old:getHeight() == pixels:getHeight() then
    old:replacePixels(pixels)
    atlas.pixels[i]:release()
  else
    local image = love.graphics.newImage(pixels)
    if old then
      image:setFilter(old:getFilter())
      image:setWrap(old:getWrap())
      dropPage(atlas, i)
    elseif i > 1 then
      image:setFilter(atlas.pages[1]:getFilter())
    end
    atlas.pages[i] = image
  end
  atlas.pixels[i] = pixels
end

local function apply(atlas, delivery)
  for i, page in ipairs(delivery.pages) do
    if page.pixels then setPage(atlas, i, page.pixels) end
    for _, patch in ipairs(page.patches or {}) do
      atlas.pixels[i]:paste(patch.pixels, patch.x, patch.y, 0, 0, patch.pixels:getDimensions())
      atlas.pages[i]:replacePixels(patch.pixels, nil, 1, patch.x, patch.y)
    end
    for _, patch in ipairs(page.patches or {}) do patch.pixels:release() end
  end
  for i = #atlas.pages, #delivery.pages + 1, -1 do dropPage(atlas, i) end
  local m = delivery.manifest
  if m then
    for _, list in ipairs(LISTS) do
      if not m.partial then atlas[list] = {} end
      for key, item in pairs(m[list]) do atlas[list][key] = item or nil end
    end
    atlas.quads, atlas.scale, atlas.premultiplied = {}, m.scale, m.premultiplied
  end
end

-- The daemon's URL for these bytes, so that what the game has in its own files is not fetched again.
local function blobName(bytes, file)
  return "/blob/" .. love.data.encode("string", "hex", love.data.hash("sha256", bytes)) .. (file:match("%.%w+$") or "")
end

---Loads a native manifest and the pages beside it, or raises an error that names the file.
---@param path string such as "dist/hero/atlas.json"
---@param read? fun(path: string): string?, any returns a file's bytes, or nil and why; `love.filesystem.read` if absent
---@return packrat.Atlas
function packrat.load(path, read)
  local function open(file, parse)
    local bytes, failure = (read or love.filesystem.read)(file)
    local ok, result = false, failure
    if bytes then ok, result = pcall(parse, bytes) end
    if not ok then error(("%s: %s"):format(file, result), 3) end
    return result, blobName(bytes, file), bytes
  end
  local manifest, blob, text = open(path, parseManifest)
  local pages, loaded = {}, { manifest = blob, text = text, pages = {} }
  for i, page in ipairs(manifest.pages) do
    pages[i] = {}
    pages[i].pixels, loaded.pages[i] = open(path:gsub("[^/\\]*$", "") .. page.image, decodeImage)
  end
  local atlas = setmetatable({ pages = {}, pixels = {}, loaded = loaded }, Atlas)
  apply(atlas, { manifest = manifest, pages = pages })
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
  local mode, alpha = love.graphics.getBlendMode()
  if self.premultiplied then love.graphics.setBlendMode(mode, "premultiplied") end
  love.graphics.draw(page, quad, x, y, angle, sx, sy, ox, oy)
  if self.premultiplied then love.graphics.setBlendMode(mode, alpha) end
  return true
end

---Frees the pages. The atlas is empty from here on, and no longer reloads.
function Atlas:release()
  apply(self, { pages = {}, manifest = { frames = {}, animations = {}, scale = 1, premultiplied = false } })
  self.live, self.loaded = nil, nil
end

-- Following ----------------------------------------------------------------------------------------------------------

---@class packrat.Live
---@field connected boolean whether a daemon is there
---@field problems packrat.Problem[] standing build errors, and whatever keeps an atlas from reloading
---@field package atlases table<string, packrat.Atlas>
---@field package onChange? fun(atlas: packrat.Atlas, name: string)
---@field package inbox love.Channel
---@field package outbox love.Channel
---@field package guard userdata
local Live = {}
Live.__index = Live

local chunk = debug.getinfo(1, "f").func
local following = {} ---@type packrat.Live[]

---Takes what the thread has ready, without waiting. LÖVE's event loop calls this before `love.update`;
---only a `love.run` that ignores `love.handlers` has to.
function Live:update()
  for _ = 1, self.outbox:getCount() do
    local message = self.outbox:pop()
    local atlas = message and self.atlases[message.name]
    if atlas and atlas.live == self then
      apply(atlas, message)
      self.inbox:push(message.name)
      if self.onChange then self.onChange(atlas, message.name) end
    elseif message and message.problems and next(self.atlases) then
      self.connected, self.problems = message.connected, message.problems
    end
  end
end

---Stops following, without waiting. The atlases keep the art they have.
function Live:close()
  self.inbox:push(false)
  self.atlases, self.connected, self.problems = {}, false, {}
  self:update()
end

---Follows the daemon, and returns at once. While none answers, the atlases stay as they are.
---An atlas that is followed twice stays with the later call.
---@param atlases table<string, packrat.Atlas> by their names in packrat.toml
---@param options? packrat.Options
---@return packrat.Live
function packrat.follow(atlases, options)
  options = options or {}
  local inbox, outbox, held = love.thread.newChannel(), love.thread.newChannel(), {}
  local live = setmetatable(
    { connected = false, problems = {}, atlases = {}, onChange = options.onChange, inbox = inbox, outbox = outbox },
    Live
  )
  for name, atlas in pairs(atlases) do
    if type(name) ~= "string" then error("name each atlas, as in packrat.follow({ hero = hero })", 2) end
    held[name] = atlas.loaded or { pages = {} }
    held[name].scale, live.atlases[name], atlas.live, atlas.loaded = atlas.scale, atlas, live, nil
  end
  local thread = love.thread.newThread(love.filesystem.newFileData(string.dump(chunk), "packrat.lua"))
  local url = options.url or os.getenv("PACKRAT_URL") or ""
  thread:start(THREAD, url == "" and "http://127.0.0.1:7225" or url, held, inbox, outbox)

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
