## All that differs between Godot 3 and Godot 4, for Godot 4.

## How packrat's metadata begins in a text resource.
const METADATA = "\nmetadata/packrat = {"
## Whether each frame of an animation has a duration of its own.
const HAS_DURATIONS = true


static func start_thread(object: Object, method: String) -> Thread:
	var thread: Thread = Thread.new()
	thread.start(Callable(object, method).bind(null))
	return thread


static func milliseconds() -> int:
	return Time.get_ticks_msec()


static func escape(text: String) -> String:
	return text.uri_encode()


## Returns null for a text that is not JSON.
static func json(text: String) -> Variant:
	var parser: JSON = JSON.new()
	return parser.data if parser.parse(text) == OK else null


## Returns the names in a folder. Those of folders end in a slash.
static func list(folder: String) -> Array:
	var names: Array = []
	var directory: DirAccess = DirAccess.open(folder)
	if directory != null:
		directory.include_hidden = true
		names = Array(directory.get_files())
		for name in directory.get_directories():
			names.append(name + "/")
	return names


## Returns a file's text if it begins in one of the given ways, and otherwise nothing.
static func text_if_begins(path: String, beginnings: Array) -> String:
	var file: FileAccess = FileAccess.open(path, FileAccess.READ)
	var first_line: String = file.get_line() if file != null else ""
	for beginning in beginnings:
		if first_line.begins_with(beginning):
			return FileAccess.get_file_as_string(path)
	return ""


static func sha256(path: String) -> String:
	return FileAccess.get_sha256(path)


static func overlap(a: Rect2, b: Rect2) -> Rect2:
	return a.intersection(b)


static func cut(image: Image, area: Rect2) -> Image:
	return image.get_region(Rect2i(area))


## Puts an image in a texture, which may be null. A new one is sampled as the imported page is.
static func upload(texture: ImageTexture, image: Image, _page: Resource, mipmaps: bool) -> Texture:
	var pixels: Image = image.duplicate() as Image
	if mipmaps:
		pixels.generate_mipmaps()
	if texture == null:
		texture = ImageTexture.create_from_image(pixels)
	elif texture.get_size() == Vector2(pixels.get_size()):
		texture.update(pixels)
	else:
		texture.set_image(pixels)
	return texture


static func frame_texture(frames: SpriteFrames, animation: String, index: int) -> AtlasTexture:
	return frames.get_frame_texture(animation, index) as AtlasTexture


static func frame_duration(frames: SpriteFrames, animation: String, index: int) -> float:
	return frames.get_frame_duration(animation, index)


static func add_frame(frames: SpriteFrames, name: String, texture: Texture2D, beats: float) -> void:
	frames.add_frame(name, texture, beats)


static func children(node: Node) -> Array:
	return node.get_children(true)


static func redraw(node: Node) -> void:
	if node is CanvasItem:
		(node as CanvasItem).queue_redraw()


## Returns the resource whose "changed" makes a node read its textures again, or null.
static func texture_holder(node: Node) -> Resource:
	return node.get("sprite_frames") if node.is_class("AnimatedSprite3D") else null
