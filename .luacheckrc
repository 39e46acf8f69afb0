-- Run `luacheck .` here. All Lua in the repository is for LÖVE.
std = "luajit+love"
include_files = { "**/*.lua", ".luacheckrc" }
exclude_files = { "**/node_modules/**", "**/dist/**" }

-- A game adds its own events to this table.
globals = { "love.handlers" }
