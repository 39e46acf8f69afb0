extends Node2D
## The game that godot_test.go watches. Each animation of the atlas is on a paused AnimatedSprite.
## Nothing here redraws a sprite, so what changes on screen is the add-on's work.

const Timing = preload("res://addons/packrat/timing.gd")

const WHOLE_ATLAS = "res://dist/hero/atlas.godot3.tres"

var frames: SpriteFrames = SpriteFrames.new()
var sprites: Dictionary = {}
var manifest: Dictionary = {"pages": [], "animations": []}

var _drawn: int = 0
var _is_benchmark: bool = OS.get_environment("BENCH") != ""


## Draws a texture by itself, and has a method that hides CanvasItem.update.
class Painter:
	extends Node2D
	var texture: Texture

	func _draw() -> void:
		draw_texture(texture, Vector2.ZERO)

	func update() -> void:
		printerr("ERROR: the game's own update was called")


func _ready() -> void:
	Engine.target_fps = 1000 if _is_benchmark else 60
	material = CanvasItemMaterial.new()
	if ResourceLoader.exists(WHOLE_ATLAS):
		frames = load(WHOLE_ATLAS)
	_add_new_animations()
	Packrat.connect("changed", self, "_on_changed")


func _process(_delta: float) -> void:
	_obey()
	for key in sprites:
		var slot: int = key.ord_at(0) - ord("a")
		var centre: Vector2 = Vector2(slot % 4 * 64 + 32, (slot >> 2) * 64 + 32)
		_place(sprites[key], centre - (_size(sprites[key]) / 2).floor())
	_drawn = (_drawn + 1) % 256
	update()


func _draw() -> void:
	var pages: int = manifest.pages.size()
	var states: Array = [_drawn, int(Packrat.connected), Packrat.problems.size(), pages]
	for i in range(states.size()):
		draw_rect(Rect2(i, 128, 1, 1), Color8(states[i], states[i], states[i]))


func animate(key: String, source: SpriteFrames, animation: String, frame: int) -> void:
	var sprite: AnimatedSprite = AnimatedSprite.new()
	sprite.centered = false
	sprite.frames = source
	sprite.animation = animation
	sprite.frame = frame
	_add(key, sprite)


## Shows a frame's file in one of the ways that a game may.
func put(key: String, way: String, path: String) -> void:
	var texture: Texture = load(path)
	match way:
		"Sprite":
			_add(key, Sprite.new())
			sprites[key].centered = false
			sprites[key].texture = texture
		"TextureButton":
			_add(key, TextureButton.new())
			sprites[key].texture_normal = texture
		"Painter":
			_add(key, Painter.new())
			sprites[key].texture = texture
		"TileMap":
			var tiles: TileSet = TileSet.new()
			tiles.create_tile(0)
			tiles.tile_set_texture(0, texture)
			_add(key, TileMap.new())
			sprites[key].tile_set = tiles
			sprites[key].set_cell(0, 0, 0)
		"SpriteFrames":
			var own: SpriteFrames = SpriteFrames.new()
			own.add_frame("default", texture)
			animate(key, own, "default", 0)
	sprites[key].set_meta("texture", texture)


func resource(path: String) -> Resource:
	return load(path)


## Returns a SpriteFrames' animations in the form of Timing.of.
func describe(path: String) -> Dictionary:
	var source: SpriteFrames = load(path)
	var animations: Dictionary = {}
	for animation in source.get_animation_names():
		var steps: Array = []
		for i in range(source.get_frame_count(animation)):
			steps.append([source.get_frame(animation, i).resource_name, 1])
		animations[animation] = {
			"steps": steps,
			"speed": source.get_animation_speed(animation),
			"loop": source.get_animation_loop(animation),
		}
	return animations


func describe_for_godot_4() -> Dictionary:
	var animations: Dictionary = {}
	for animation in manifest.animations:
		animations[animation.name] = Timing.of(animation, true)
	return animations


## Returns the colour of a pixel of a frame's page, counted from the frame's corner.
func page_colour(key: String, x: int, y: int) -> String:
	var texture: AtlasTexture = frames.get_frame(key, 0)
	var page: Image = texture.atlas.get_data()
	page.lock()
	return page.get_pixelv(texture.region.position + Vector2(x, y)).to_html()


func _add_new_animations() -> void:
	for key in frames.get_animation_names():
		if key.length() == 1 or not _is_benchmark:
			if frames.get_frame_count(key) > 0 and not sprites.has(key):
				animate(key, frames, key, 0)


func _add(key: String, node: CanvasItem) -> void:
	node.use_parent_material = true
	node.pause_mode = PAUSE_MODE_STOP
	sprites[key] = node
	add_child(node)


func _size(node: CanvasItem) -> Vector2:
	if node.has_meta("texture"):
		return node.get_meta("texture").get_size()
	if not node.frames.has_animation(node.animation):
		return Vector2.ZERO
	return node.frames.get_frame(node.animation, node.frame).get_size()


func _place(node: CanvasItem, corner: Vector2) -> void:
	var property: String = "rect_position" if node is Control else "position"
	if node.get(property) != corner:
		node.set(property, corner)


func _on_changed(atlas: String, changed: Dictionary) -> void:
	if atlas != "hero":
		return
	manifest = changed
	_add_new_animations()
	var blend: int = CanvasItemMaterial.BLEND_MODE_PREMULT_ALPHA
	material.blend_mode = blend if manifest.has("premultiplied") else CanvasItemMaterial.BLEND_MODE_MIX


# The test puts an expression in a file, and reads its value from another.
func _obey() -> void:
	var file: File = File.new()
	var folder: String = OS.get_environment("ORDERS")
	if folder == "" or not file.file_exists(folder + "/order"):
		return
	file.open(folder + "/order", File.READ)
	var expression: Expression = Expression.new()
	expression.parse(file.get_as_text())
	file.open(folder + "/value", File.WRITE)
	file.store_string(to_json(expression.execute([], self)))
	file.close()
	Directory.new().remove(folder + "/order")
