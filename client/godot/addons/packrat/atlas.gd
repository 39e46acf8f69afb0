## One scale of one atlas: its pages, and the resources that show them.
##
## The follower's thread calls take, and the main thread then calls show. They never run at once.

const Godot = preload("godot.gd")

const EDGE_REACH = 4  # how far Image.fix_alpha_edges spreads a colour

var name: String
## One of its files.
var path: String
var outputs: Array = []
var manifest: Dictionary = {}

var _images: Array = []
var _textures: Array = []
var _stale_pages: Dictionary = {}
var _stale_resources: bool = false
var _imported: ConfigFile = null


func _init(atlas_name: String, resource_path: String) -> void:
	name = atlas_name
	path = resource_path


## Returns one of the pages that Godot has imported, or null.
func imported_page() -> Resource:
	return outputs[0].page


## Takes an item of an answer, with its blobs. Returns false if that does not fit what is held.
func take(item: Dictionary) -> bool:
	if item.has("manifest"):
		manifest = item["manifest"]
		_stale_resources = true
	if manifest.size() == 0:
		return false
	var pages: Array = manifest["pages"]
	_images.resize(pages.size())
	for picture in item["images"]:
		var page: int = int(picture["page"])
		if page >= pages.size() or not _paint(page, picture):
			return false
		_stale_pages[page] = true
	for i in range(pages.size()):
		var whole: Rect2 = Rect2(0, 0, pages[i]["width"], pages[i]["height"])
		if _images[i] == null or _bounds(_images[i]) != whole:
			return false
	return true


## Puts what was taken in the game's resources. Returns whether more than pixels has changed.
func show() -> bool:
	_textures.resize(_images.size())
	for i in range(_images.size()):
		if _stale_pages.has(i):
			var mipmaps: bool = _was_imported_with("mipmaps/generate")
			_textures[i] = Godot.upload(_textures[i], _images[i], imported_page(), mipmaps)
	var moved: bool = _stale_resources
	for output in outputs:
		if moved:
			output.update(manifest, _textures)
		output.announce()
	_stale_pages.clear()
	_stale_resources = false
	return moved


# The pixels get the treatment that the editor gave the pages as it imported them.
func _paint(page: int, picture: Dictionary) -> bool:
	var image: Image = picture["image"]
	var premultiply: bool = _was_imported_with("process/premult_alpha")
	var fix_edges: bool = _was_imported_with("process/fix_alpha_border") and not premultiply
	if premultiply:
		image.premultiply_alpha()
	if picture["whole"]:
		if fix_edges:
			image.fix_alpha_edges()
		_images[page] = image
		return true

	var target: Image = _images[page]
	var place: Rect2 = Rect2(Vector2(picture["x"], picture["y"]), _bounds(image).size)
	if target == null or _within(place, target) != place:
		return false
	target.blit_rect(image, _bounds(image), place.position)
	if fix_edges:
		var affected: Rect2 = _within(place.grow(EDGE_REACH), target)
		var read: Rect2 = _within(affected.grow(EDGE_REACH), target)
		var part: Image = Godot.cut(target, read)
		part.fix_alpha_edges()
		target.blit_rect(part, Rect2(affected.position - read.position, affected.size), affected.position)
	return true


func _was_imported_with(option: String) -> bool:
	if _imported == null:
		_imported = ConfigFile.new()
		if imported_page() != null:
			_imported.load(imported_page().resource_path + ".import")  # a KTX page has none
	return bool(_imported.get_value("params", option, false))


func _bounds(image: Image) -> Rect2:
	return Rect2(0, 0, image.get_width(), image.get_height())


func _within(area: Rect2, image: Image) -> Rect2:
	return Godot.overlap(area, _bounds(image))
