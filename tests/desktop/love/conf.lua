function love.conf(t)
  t.window.width, t.window.height, t.window.x, t.window.y = 256, tonumber(os.getenv("HEIGHT") or 144), 0, 0
  if os.getenv("BENCH") then t.window.vsync = 0 end
  for _, unused in ipairs({ "audio", "sound", "joystick" }) do t.modules[unused] = false end
end

-- An error should end the test, not wait in a window.
function love.errorhandler(message)
  print(debug.traceback(message))
  os.exit(1)
end
