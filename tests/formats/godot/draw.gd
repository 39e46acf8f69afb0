# Draws board.json into drawn.png, and describes the resources in report.json. A cell comes from
# out/atlas.godot3.tres unless it names other frames.
extends SceneTree

const WHOLE_ATLAS = "res://out/atlas.godot3.tres"


func _init():
	var file = File.new()
	file.open("res://board.json", File.READ)
	var board = parse_json(file.get_as_text())
	var paths = [WHOLE_ATLAS] if board.cells.empty() else []
	for cell in board.cells:
		paths.append(cell.get("frames", WHOLE_ATLAS))
	var report = {"sizes": [], "textures": [], "loops": {}, "groups": {}}
	var resources = {}
	for path in paths:
		var frames = load(path)
		if frames == null:
			quit(1)
			return
		resources[path] = frames
		report.groups[path] = frames.get_animation_names()
		for name in frames.get_animation_names():
			report.loops[name] = frames.get_animation_loop(name)

	var view = Viewport.new()
	view.size = Vector2(board.width, max(board.height, 1))
	view.usage = Viewport.USAGE_2D
	view.render_target_v_flip = true
	view.render_target_update_mode = Viewport.UPDATE_ALWAYS
	root.add_child(view)
	VisualServer.set_default_clear_color(Color8(board.background[0], board.background[1], board.background[2]))

	for cell in board.cells:
		var frames = resources[cell.get("frames", WHOLE_ATLAS)]
		var sprite = AnimatedSprite.new()
		sprite.frames = frames
		sprite.centered = false
		sprite.position = Vector2(cell.x, cell.y)
		sprite.animation = cell.get("animation", cell.key)
		sprite.frame = int(cell.time * frames.get_animation_speed(sprite.animation) / 1000 if cell.has("time") else cell.get("step", 0))
		view.add_child(sprite)
		var texture = frames.get_frame(sprite.animation, sprite.frame)
		report.sizes.append([texture.get_width(), texture.get_height()])
		report.textures.append({"path": texture.resource_path, "flags": texture.flags})

	yield(VisualServer, "frame_post_draw")
	yield(VisualServer, "frame_post_draw")
	view.get_texture().get_data().save_png("res://drawn.png")
	file.open("res://report.json", File.WRITE)
	file.store_string(to_json(report))
	file.close()
	quit()
