function love.conf(t)
  t.window.title = "Packrat: arrows run, space jumps. Edit examples/art and save"
  t.window.width, t.window.height = 960, 540
  t.modules.joystick, t.modules.physics = false, false
end
