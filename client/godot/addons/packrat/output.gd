## The resources of one atlas in one format: a SpriteFrames, or a file for each frame and folder.

const Godot = preload("godot.gd")
const Timing = preload("timing.gd")

## One of the imported pages, if the atlas has any.
var page: Resource = null

var _sprites: String = ""  # the two folders of a format with a file for each frame
var _animations: String = ""
var _textures: Dictionary = {}  # by key. A frame that has gone stays here, since it may return
var _sets: Dictionary = {}  # each SpriteFrames, by its path
var _built: Dictionary = {}  # for each of those, its animations as packrat last gave them


func _init(out: String, origin: Dictionary) -> void:
	if origin.has("sprites"):
		_sprites = out + origin["sprites"]
		_animations = out + origin["animations"]


## Takes a resource that the game has had no chance to change.
func hold(resource: Resource) -> void:
	if resource is AtlasTexture:
		_hold_texture(resource as AtlasTexture)
		return
	var frames: SpriteFrames = resource as SpriteFrames
	var animations: Dictionary = {}
	for name in frames.get_animation_names():
		var steps: Array = []
		for i in range(frames.get_frame_count(name)):
			var texture: AtlasTexture = Godot.frame_texture(frames, name, i)
			if texture != null:  # the editor lets a user put anything here
				_hold_texture(texture)
				steps.append([texture.resource_name, Godot.frame_duration(frames, name, i)])
		animations[name] = {
			"steps": steps,
			"speed": frames.get_animation_speed(name),
			"loop": frames.get_animation_loop(name),
		}
	_sets[frames.resource_path] = frames
	_built[frames.resource_path] = animations


## Brings every resource to a manifest, whose pages are the given textures.
func update(manifest: Dictionary, pages: Array) -> void:
	var gone: Dictionary = _textures.duplicate()
	for frame in manifest["frames"]:
		gone.erase(frame["key"])
		_place(_texture(frame["key"]), frame, pages[int(frame["page"])])
	for texture in gone.values():
		texture.atlas = null  # its place may go to another frame

	var wanted: Dictionary = _animations_by_path(manifest)
	for path in wanted:
		if not _sets.has(path):
			_add_set(path)
	for path in _sets:
		_update_set(_sets[path], _built[path], wanted.get(path, {}))
		_built[path] = wanted.get(path, {})


## Tells whatever has copied a frame's pixels, such as a TileSet.
func announce() -> void:
	for texture in _textures.values():
		texture.emit_signal("changed")


func _hold_texture(texture: AtlasTexture) -> void:
	_textures[texture.resource_name] = texture
	page = texture.atlas


func _texture(key: String) -> AtlasTexture:
	if not _textures.has(key):
		var texture: Resource = AtlasTexture.new()
		texture.resource_name = key
		_textures[key] = _cached(_sprites + "/" + key + ".tres", texture) if _sprites != "" else texture
	return _textures[key]


func _add_set(path: String) -> void:
	var frames: SpriteFrames = _cached(path, SpriteFrames.new()) as SpriteFrames
	_sets[path] = frames
	_built[path] = {}
	for name in frames.get_animation_names():
		frames.remove_animation(name)


# Returns what the game has loaded from a path. Failing that, the new resource takes the path.
func _cached(path: String, new_resource: Resource) -> Resource:
	if ResourceLoader.has_cached(path):
		return load(path)
	new_resource.take_over_path(path)
	return new_resource


func _place(texture: AtlasTexture, frame: Dictionary, on_page: Resource) -> void:
	var at: Dictionary = frame["frame"]
	var size: Vector2 = Vector2(at["width"], at["height"])
	var source: Vector2 = Vector2(frame["source"]["width"], frame["source"]["height"])
	texture.set("atlas", on_page)
	texture.region = Rect2(Vector2(at["x"], at["y"]), size)
	texture.margin = Rect2(Vector2(frame["offset"]["x"], frame["offset"]["y"]), source - size)


func _animations_by_path(manifest: Dictionary) -> Dictionary:
	var sets: Dictionary = {}
	for animation in manifest["animations"] if _sprites == "" else Timing.played(manifest):
		var name: String = animation["name"]
		var path: String = _sets.keys()[0] if _sprites == "" else _animations + ".tres"
		if _sprites != "" and "/" in name:
			path = _animations + "/" + name.get_base_dir() + ".tres"
			name = name.get_file()
		if not sets.has(path):
			sets[path] = {}
		sets[path][name] = Timing.of(animation, Godot.HAS_DURATIONS)
	return sets


# Only what the art has changed is set, so the game keeps its own animations, speeds and loops.
func _update_set(frames: SpriteFrames, before: Dictionary, after: Dictionary) -> void:
	frames.set_block_signals(true)  # a sprite that saw an empty animation would go to its first frame
	for name in before:
		if not after.has(name):
			frames.remove_animation(name)
	for name in after:
		var old: Dictionary = before.get(name, {})
		var now: Dictionary = after[name]
		if old.size() == 0 and not frames.has_animation(name):
			frames.add_animation(name)
		if not frames.has_animation(name):
			continue
		if not Timing.same_steps(old.get("steps", []), now["steps"]):
			frames.clear(name)
			for step in now["steps"]:
				Godot.add_frame(frames, name, _textures[step[0]], step[1])
		if not is_equal_approx(old.get("speed", -1.0), now["speed"]):
			frames.set_animation_speed(name, now["speed"])
		if old.size() == 0 or old["loop"] != now["loop"]:
			frames.set_animation_loop(name, now["loop"])
	frames.set_block_signals(false)
	frames.emit_signal("changed")
