## All that differs between Godot 3 and Godot 4, for Godot 3.

## How packrat's metadata begins in a text resource.
const METADATA = "\n__meta__ = {"
## Whether each frame of an animation has a duration of its own.
const HAS_DURATIONS = false


static func start_thread(object: Object, method: String) -> Thread:
	var thread: Thread = Thread.new()
	thread.start(object, method, null)
	return thread


static func milliseconds() -> int:
	return OS.get_ticks_msec()


static func escape(text: String) -> String:
	return text.percent_encode()


## Returns null for a text that is not JSON.
static func json(text: String):
	return parse_json(text) if validate_json(text) == "" else null


## Returns the names in a folder. Those of folders end in a slash.
static func list(folder: String) -> Array:
	var names: Array = []
	var directory: Directory = Directory.new()
	if directory.open(folder) == OK and directory.list_dir_begin(true) == OK:
		var name: String = directory.get_next()
		while name != "":
			names.append(name + "/" if directory.current_is_dir() else name)
			name = directory.get_next()
	return names


## Returns a file's text if it begins in one of the given ways, and otherwise nothing.
static func text_if_begins(path: String, beginnings: Array) -> String:
	var file: File = File.new()
	var first_line: String = file.get_line() if file.open(path, File.READ) == OK else ""
	for beginning in beginnings:
		if first_line.begins_with(beginning):
			return file.get_as_text()
	return ""


static func sha256(path: String) -> String:
	return File.new().get_sha256(path)


static func overlap(a: Rect2, b: Rect2) -> Rect2:
	return a.clip(b)


static func cut(image: Image, area: Rect2) -> Image:
	return image.get_rect(area)


## Puts an image in a texture, which may be null. A new one is sampled as the imported page is.
static func upload(texture: ImageTexture, image: Image, page: Texture, _mipmaps: bool) -> Texture:
	var pixels: Image = image.duplicate()
	if texture == null:
		texture = ImageTexture.new()
		texture.create_from_image(pixels, Texture.FLAG_FILTER if page == null else page.flags)
	elif texture.get_size() == pixels.get_size():
		texture.set_data(pixels)
	else:
		texture.create_from_image(pixels, texture.flags)
	return texture


static func frame_texture(frames: SpriteFrames, animation: String, index: int) -> AtlasTexture:
	return frames.get_frame(animation, index) as AtlasTexture


static func frame_duration(_frames: SpriteFrames, _animation: String, _index: int) -> float:
	return 1.0


static func add_frame(frames: SpriteFrames, name: String, texture: Texture, _beats: float) -> void:
	frames.add_frame(name, texture)


static func children(node: Node) -> Array:
	return node.get_children()


static func redraw(node: Node) -> void:
	if not node is CanvasItem:
		return
	if not _has_own_update(node):
		node.update()
	elif node.visible:
		node.hide()
		node.show()


## Returns the resource whose "changed" makes a node read its textures again, or null.
static func texture_holder(node: Node) -> Resource:
	if node is AnimatedSprite3D:
		return node.frames
	return node.tile_set if node is TileMap else null


# A script's own method of that name hides the engine's.
static func _has_own_update(node: Node) -> bool:
	var script: Script = node.get_script()
	for method in [] if script == null else script.get_script_method_list():
		if method["name"] == "update":
			return true
	return false
