# Draws board.json from out/atlas.godot3.tres into drawn.png, and describes the resource in report.json.
extends SceneTree


func _init():
	var file = File.new()
	file.open("res://board.json", File.READ)
	var board = parse_json(file.get_as_text())
	var frames = load("res://out/atlas.godot3.tres")
	if frames == null:
		quit(1)
		return

	var view = Viewport.new()
	view.size = Vector2(board.width, max(board.height, 1))
	view.usage = Viewport.USAGE_2D
	view.render_target_v_flip = true
	view.render_target_update_mode = Viewport.UPDATE_ALWAYS
	root.add_child(view)
	VisualServer.set_default_clear_color(Color8(board.background[0], board.background[1], board.background[2]))

	var report = {"sizes": [], "loops": {}}
	for cell in board.cells:
		var sprite = AnimatedSprite.new()
		sprite.frames = frames
		sprite.centered = false
		sprite.position = Vector2(cell.x, cell.y)
		sprite.animation = cell.get("animation", cell.key)
		sprite.frame = int(cell.get("time", 0) * frames.get_animation_speed(sprite.animation) / 1000)
		view.add_child(sprite)
		var size = frames.get_frame(sprite.animation, sprite.frame).get_size()
		report.sizes.append([size.x, size.y])
	for name in frames.get_animation_names():
		report.loops[name] = frames.get_animation_loop(name)

	yield(VisualServer, "frame_post_draw")
	yield(VisualServer, "frame_post_draw")
	view.get_texture().get_data().save_png("res://drawn.png")
	file.open("res://report.json", File.WRITE)
	file.store_string(to_json(report))
	file.close()
	quit()
